from torchtext_som.cli import program

program()
