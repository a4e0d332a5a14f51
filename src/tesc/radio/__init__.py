"""A frame as a SigMF recording, so that it can cross GNU Radio or a real radio."""
