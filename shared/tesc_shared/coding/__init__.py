"""Coded mode. `source` turns content into bits, `channel_code` bits into symbols, and `codec` joins the two."""
