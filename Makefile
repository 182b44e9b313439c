VENV ?= .venv
ifeq ($(OS),Windows_NT)
PYTHON ?= python
BIN := $(VENV)/Scripts
PIP := $(BIN)/pip.exe
else
PYTHON ?= python3
BIN := $(VENV)/bin
PIP := $(BIN)/pip
endif
# Without --prefer-binary, pip compiles a library's newest release where only an older one has a wheel.
INSTALL := $(PIP) install --quiet --no-compile --prefer-binary -c constraints.txt
SAMPLE := $(VENV)/python-reference

TOPIC ?= How does the try statement handle exceptions in Python?
DOCS ?= $(SAMPLE)
WORDS ?= 400
# Passed through the environment, so that quotes and dollar signs in them stay text.
export RUN_TOPIC := $(value TOPIC)
export RUN_DOCS := $(DOCS)

.PHONY: run test lint check-install check-platforms bench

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

check-platforms: $(VENV)/.installed-dev
	$(BIN)/python -m scripts.check_platforms

bench: $(VENV)/.installed-dev
	$(if $(DATA),,$(error Give the folder of benchmark data, as in: make bench DATA=path))
	$(BIN)/python -m benchmarks --data "$(DATA)" $(ARGS)

$(PIP):
	$(PYTHON) scripts/platforms.py $(VENV)

$(VENV)/.installed: pyproject.toml constraints.txt | $(PIP)
	$(INSTALL) -e .
	touch $@

$(VENV)/.installed-dev: pyproject.toml constraints.txt | $(PIP)
	$(INSTALL) -e ".[dev]"
	touch $@ $(VENV)/.installed

$(SAMPLE): scripts/sample_corpus.py | $(PIP)
	$(BIN)/python scripts/sample_corpus.py $@
