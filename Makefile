PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
SAMPLE := $(VENV)/python-reference

TOPIC ?= How does the try statement handle exceptions in Python?
DOCS ?= $(SAMPLE)
WORDS ?= 400
# Passed through the environment, so that quotes and dollar signs in them stay text.
export RUN_TOPIC := $(value TOPIC)
export RUN_DOCS := $(DOCS)

.PHONY: run test lint check-install bench

run: $(VENV)/.installed $(SAMPLE)
	$(BIN)/deep-researcher run "$$RUN_TOPIC" --docs "$$RUN_DOCS" --words $(WORDS) $(ARGS)

test: $(VENV)/.installed-dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

check-install: $(VENV)/.installed-dev
	$(BIN)/python -m scripts.check_install $(ARGS)

bench: $(VENV)/.installed-dev
	$(if $(DATA),,$(error Give the folder of benchmark data, as in: make bench DATA=path))
	$(BIN)/python -m benchmarks --data "$(DATA)" $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile -c constraints.txt -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --no-compile -c constraints.txt -e ".[dev]"
	touch $@ $(VENV)/.installed

$(SAMPLE): scripts/sample_corpus.py | $(BIN)/pip
	$(BIN)/python scripts/sample_corpus.py $@
