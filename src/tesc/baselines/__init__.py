"""The schemes that TESC is compared with, and the training of those that learn."""
