"""The `reading` task: a question about any English passage, answered from the triplets that bear on it."""
