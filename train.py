"""Train a map or a classifier. `python train.py --help` lists the options."""

import sys

from torchtext_som.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
