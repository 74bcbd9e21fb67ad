_target_: torchtext_som.terms.Stems
language: ${language}
stop_words: auto # the language's list; or null, a list of words, or the path of a text file
min_length: 2 # shorter words are dropped
numbers: false # keep words that are only digits
