"""The wire format of the three services."""
