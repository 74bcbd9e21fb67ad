# Short, model-written Arabic texts that ship with the package, until corpus.path names others.
defaults:
  - files
  - _self_
path: ${arabic_sample:}
