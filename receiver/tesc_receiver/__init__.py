"""Symbols in, answers out: decoding and the result store."""
