"""Rows on any device, sparse or dense, and all that knows how processes share them."""
