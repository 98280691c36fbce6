PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint

run: .venv/.app
	$(BIN)/doubleread app

# The tests start the command hundreds of times, so compiled modules are kept.
test: .venv/.tests
	PYTHONDONTWRITEBYTECODE= OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadfile --no-loadscope-reorder

lint: .venv/.tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

.venv/.app: requirements.txt pyproject.toml
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Doubleread needs Python 3.11 or later. Name one: make PYTHON=python3.12")'
	@echo "Installing Doubleread into .venv. This takes a few minutes, once."
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements.txt
	touch $@

.venv/.tests: .venv/.app requirements-dev.txt
	$(BIN)/pip install --quiet --disable-pip-version-check -r requirements-dev.txt
	touch $@
