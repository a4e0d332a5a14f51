"""Training for tasks of kind `classify`, sentiment among them."""
