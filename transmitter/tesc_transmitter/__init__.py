"""Text in, symbols out: extraction, filtering and encoding."""
