import sys

from torchtext_som.cli import main

sys.exit(main())
