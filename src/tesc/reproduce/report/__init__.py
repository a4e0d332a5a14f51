"""The results page and its plots, made from the JSON files alone."""
