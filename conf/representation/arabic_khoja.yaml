_target_: torchtext_som.terms.ArabicKhoja
roots: auto # the lexicon's; or the path of a text file with a root, and optionally its count, on each line
stop_words: auto # the Arabic list; or null, a list of words, or the path of a text file
min_length: 2 # shorter words are dropped
numbers: false # keep words that are only digits
foreign: true # keep words in other scripts, as they are
