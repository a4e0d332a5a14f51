"""Text classification with any set of labels. The `sentiment` task is a bundle of this kind."""
