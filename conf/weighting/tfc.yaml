# tfidf in rows of unit length.
name: tfc
