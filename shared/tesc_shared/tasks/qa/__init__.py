"""Questions about short stories: who is where, who holds what, and what follows from it."""
