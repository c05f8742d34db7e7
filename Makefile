PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint bench docs messages screenshots

run: .venv/.serving
	$(BIN)/statcards serve $(ARGS)

test: .venv/.developing
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.developing
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks $(ARGS)

docs: .venv/.developing
	$(BIN)/python -m app.calculators.output.reference > docs/calculators.md

messages: .venv/.developing
	$(BIN)/python -m scripts.messages $(ARGS)

screenshots: .venv/.developing
	$(BIN)/python -m scripts.screenshots

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.serving: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

# Without npm the tests that need KaTeX or axe-core are skipped, and say so.
.venv/.developing: pyproject.toml package.json | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable '.[dev]'
	if command -v npm >/dev/null; then npm install --silent --no-package-lock --no-audit --no-fund; fi
	touch $@ .venv/.serving
