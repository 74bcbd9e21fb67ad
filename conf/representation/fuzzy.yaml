_target_: torchtext_som.terms.Fuzzy
table: stems # or wordnet, or a file with three columns: word, representative, R from 0 to 1
unlisted: keep # a word that the table lacks is its own term, with R = 1; or drop
language: ${language}
stop_words: auto # the language's list; or null, a list of words, or the path of a text file
min_length: 2 # shorter words are dropped
numbers: false # keep words that are only digits
