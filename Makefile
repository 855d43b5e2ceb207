PYTHON ?= python3
BIN := .venv/bin

.PHONY: report quick test lint docs bench compiled

report: compiled
	$(BIN)/boundcheck report --out reports

quick: compiled
	$(BIN)/pytest -n auto --dist worksteal -m "not slow" tests

test: compiled
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: compiled
	$(BIN)/python benchmarks/speed.py

docs: .venv/installed
	$(BIN)/python -m docs.generate

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@

# Each worker loads some 300 modules, and would compile them anew where Python is told to keep no bytecode.
compiled: .venv/installed
	@$(BIN)/python -m compileall -q verify boundcheck_entry theorems
