# count × log(N / df), as in Amine et al.
name: tfidf
