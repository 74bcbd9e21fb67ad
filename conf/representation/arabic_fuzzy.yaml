_target_: torchtext_som.terms.ArabicFuzzy
stop_words: auto # the Arabic list; or null, a list of words, or the path of a text file
min_length: 2 # shorter words are dropped
numbers: false # keep words that are only digits
foreign: true # keep words in other scripts, as they are
