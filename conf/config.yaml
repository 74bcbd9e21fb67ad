# Here and in the groups, `_NAME` stands for the options that a class declares, at their defaults.
# `python train.py --cfg job` prints them all, and a value set in a file replaces the default.
defaults:
  - _general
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
