"""Load tests: drive running services with labelled text, and tally the replies by SNR."""
