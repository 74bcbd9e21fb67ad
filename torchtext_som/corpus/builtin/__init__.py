"""The corpora that are chosen by name."""
