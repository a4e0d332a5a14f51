"""Torch modules that more than one task uses."""
