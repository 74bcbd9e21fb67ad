# Words in any script, less stop words.
defaults: [_Words]
_target_: torchtext_som.terms.Words
