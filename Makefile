PORT ?= 8000
PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint messages install benchmarks

install: .venv/.installed

demo: install
	$(BIN)/countersign demo --port $(PORT)

test: .venv/.installed-dev
	$(BIN)/pytest -n 2 $(TESTS)

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/django-admin makemigrations --check --dry-run --settings tests.settings
	$(BIN)/python locale/update.py --check

messages: install
	$(BIN)/python locale/update.py

benchmarks: .venv/.installed-dev
	$(BIN)/python -m benchmarks $(NAMES)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml constraints.txt | $(BIN)/pip
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/.installed
