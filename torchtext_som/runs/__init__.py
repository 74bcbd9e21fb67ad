"""A whole run: read a corpus, train, score, and fill an output folder."""
