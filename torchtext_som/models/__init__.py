"""Torch modules that know nothing of text or files."""
