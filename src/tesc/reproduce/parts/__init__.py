"""The measurements. Each takes a Study and returns what goes into its JSON file."""
