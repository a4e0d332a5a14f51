"""The public data sets: where they are on this machine, and how they get there."""

from tesc.datasets.locate import data_dir, find_dataset

__all__ = ["data_dir", "find_dataset"]
