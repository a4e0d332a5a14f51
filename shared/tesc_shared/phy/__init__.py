"""The physical layer: fading, noise, pilots and combining."""
