"""Train a map or a classifier. `python train.py --help` lists the options."""

from torchtext_som.cli import program

if __name__ == "__main__":
    program("train")
