_target_: torchtext_som.terms.WordNetConcepts
merge: concept_only # replace also keeps the words that WordNet lacks; add keeps every word
senses: first # or all, or context: the sense that the rest of the document supports most
hypernyms: 0 # also count the concepts up to this many levels above each one
language: ${language}
stop_words: auto # the language's list; or null, a list of words, or the path of a text file
min_length: 2 # shorter words are dropped
numbers: false # keep words that are only digits
