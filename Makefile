PYTHON ?= python3
BIN := .venv/bin
# Each worker loads some 300 modules, and would compile them all anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: report quick test lint docs bench

report: .venv/installed
	$(BIN)/boundcheck report --out reports

quick: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal -m "not slow" tests

test: .venv/installed
	$(BIN)/pytest -n auto --dist worksteal

lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/python benchmarks/speed.py

docs: .venv/installed
	$(BIN)/python -m docs.generate

.venv/installed: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable ".[dev]"
	touch $@
