"""The proxy that adds fading and noise."""
