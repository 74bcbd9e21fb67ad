# El Hassani's name for tfidf on the fractional counts of a fuzzy representation.
name: ftfidf
