defaults:
  - _self_
  - corpus: docstrings
  - representation: words
  - weighting: sublinear
  - reduction: auto
  - metric: cosine
  - model: som
  - experiment: null
  - variant: null # a named cell of an experiment
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

seed: 0
device: auto # cpu, cuda or cuda:1
language: auto # or english, arabic, german, ...; chooses stop words and stemmer

vocabulary:
  min_df: 1 # a number of documents, or with a decimal point, a share of them
  max_df: 1.0
  max_features: 100000 # null for no cap

evaluation: # of classifiers
  folds: null # cross-validate, in place of the corpus's own split or a hold-out
  repeats: 1
  test_share: 0.2 # of the hold-out
  fraction: 1.0 # use only this share of the corpus

report:
  text: true # false leaves the documents' text out of map.html

score: auto # the figure of metrics.json that ranks a sweep and that Hydra's sweepers get
overwrite: false # replace a finished run in the same folder

hydra:
  run:
    dir: outputs/${now:%Y-%m-%d_%H-%M-%S_%f}
  sweep:
    dir: multirun/${now:%Y-%m-%d_%H-%M-%S_%f}
    subdir: . # each job names its own folder after its settings
  # Hydra would write its files before we can check that the folder is free.
  output_subdir: null
  job:
    name: torchtext-som
  callbacks:
    sweep:
      _target_: torchtext_som.cli.sweep.SweepStart
