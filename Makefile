PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
LOWEST := .venv-lowest

.PHONY: demo test test-lowest test-browser test-embeddings test-wheel gpu bench

demo: .venv/.installed
	$(BIN)/python train.py

test: .venv/.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OMP_NUM_THREADS=1 $(BIN)/pytest --quiet --numprocesses auto --maxprocesses 8

# The tests with every direct dependency but torch at its floor. Needs Python 3.11, for old wheels.
test-lowest: $(LOWEST)/.installed
	$(LOWEST)/bin/python -m tests.floors check
	OMP_NUM_THREADS=1 $(LOWEST)/bin/pytest --quiet --numprocesses auto --maxprocesses 8

# Needs Chromium on the PATH.
test-browser: .venv/.installed-browser
	$(BIN)/pytest --quiet -m browser

# Downloads a small model from Hugging Face.
test-embeddings: .venv/.installed-embeddings
	$(BIN)/pytest --quiet -m embeddings

test-wheel: .venv/.installed
	$(BIN)/pytest --quiet -m wheel

# The CUDA tests, then timings on generated text.
gpu: .venv/.installed
	$(BIN)/pytest --quiet -m cuda
	$(BIN)/python -m benchmarks.gpu

# Needs TORCHTEXT_SOM_DATA. `make bench AREAS="som text"` runs only those.
bench: .venv/.installed-bench
	$(BIN)/python -m benchmarks $(AREAS)

.venv/.installed: pyproject.toml constraints.txt
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(INSTALL) --editable ".[arabic,documents,sweeps,dev]"
	touch $@

.venv/.installed-%: .venv/.installed
	$(INSTALL) --editable ".[$*]"
	touch $@

$(LOWEST)/.installed: pyproject.toml constraints.txt tests/floors.py
	$(PYTHON) -m venv --clear $(LOWEST)
	$(LOWEST)/bin/python -m tests.floors pins > $(LOWEST)/pins.txt
	$(LOWEST)/bin/python -m pip install --quiet --constraint $(LOWEST)/pins.txt \
		--editable ".[arabic,documents,sweeps,dev]"
	touch $@
