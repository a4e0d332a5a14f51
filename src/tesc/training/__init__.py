"""Training: each task prepares its examples, fits its networks and publishes a bundle."""
