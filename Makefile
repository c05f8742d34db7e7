PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv/lowest
INSTALL_LOWEST := $(BIN)/uv pip install --quiet --python $(LOWEST)
QUICK_TEST_TOOLS := anki hypothesis mpmath odfpy pytest pytest-xdist python-docx statsmodels xlwt
QUICK_TESTS := tests/course tests/db tests/scheduling tests/tables tests/hosting tests/cli/test_calc.py \
	tests/web/accounts tests/web/api tests/web/reading tests/calculators/test_every_calculator.py tests/test_catalogues.py

.PHONY: run test test-lowest lint bench docs messages screenshots

run: .venv/.serving
	$(BIN)/statcards serve $(ARGS)

test: .venv/.developing
	$(BIN)/pytest -n auto --dist worksteal $(ARGS)

# A quick test of each dependency's use, on the lowest versions that pyproject.toml allows.
test-lowest: .venv/.developing
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python $(LOWEST)
	$(INSTALL_LOWEST) --resolution lowest-direct --editable .
	$(BIN)/uv pip freeze --quiet --python $(LOWEST) --exclude-editable > $(LOWEST)/pins.txt
	$(INSTALL_LOWEST) --constraints $(LOWEST)/pins.txt $(QUICK_TEST_TOOLS)
	$(LOWEST)/bin/pytest -n auto -m "not postgres" $(QUICK_TESTS)

lint: .venv/.developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.developing
	OPENBLAS_NUM_THREADS=1 $(BIN)/python -m benchmarks $(ARGS)

docs: .venv/.developing
	$(BIN)/python -m app.calculators.output.reference > docs/calculators.md
	$(BIN)/python -m scripts.gallery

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
