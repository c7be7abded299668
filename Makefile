PYTHON ?= python3
BIN := .venv/bin
LOWEST := .venv-lowest
IS_RECENT := -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null

.PHONY: demo test test-slow test-lowest lint bench lab notebooks

demo: .venv/has-core
	$(BIN)/thousand solve
	@echo
	$(BIN)/thousand advise 1 5 2 3 3

test: .venv/has-test
	$(BIN)/pytest -n 2 --dist loadfile

# Needs chromium on the PATH.
test-slow: .venv/has-slow
	$(BIN)/pytest -m slow

# The quick tests, or those in ONLY, with the oldest version of each library that we allow.
test-lowest: $(LOWEST)/has-test
	$(LOWEST)/bin/pytest -n 2 --dist loadfile $(ONLY)

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ONLY)

# Jupyter serves nothing above its root, and the notebooks link to docs/.
lab: .venv/has-notebooks
	$(BIN)/jupyter lab --ServerApp.root_dir=. --LabApp.default_url=/lab/tree/notebooks

# Runs the notebooks, and stores their outputs.
notebooks: .venv/has-slow
	$(BIN)/python notebooks/run.py notebooks/*.ipynb

# An environment is made anew only if its own Python is missing or too old.
.venv/is-recent $(LOWEST)/is-recent:
	@if ! $(@D)/bin/python $(IS_RECENT); then \
		if ! $(PYTHON) $(IS_RECENT); then \
			echo "Thousand needs Python 3.11 or newer, and $(PYTHON) gives: $$($(PYTHON) -V 2>&1)" >&2; \
			echo "Name another, as in: make $(MAKECMDGOALS) PYTHON=python3.12" >&2; \
			exit 1; \
		fi; \
		echo "$(PYTHON) -m venv --clear $(@D)"; \
		$(PYTHON) -m venv --clear $(@D) || { rm -f $(@D)/bin/python; exit 1; }; \
	fi
	@touch $@

# A stamp for each extra, so that a target installs only what it needs, and only once.
.venv/has-%: pyproject.toml .venv/is-recent
	$(BIN)/python -m pip install --quiet --editable ".$(if $(filter core,$*),,[$*])"
	@touch $@

$(LOWEST)/has-test: pyproject.toml $(LOWEST)/is-recent
	grep -o '"[A-Za-z][A-Za-z0-9_-]*>=[0-9.]*' $< | sed 's/"//; s/>=/==/' > $(LOWEST)/pins.txt
	$(LOWEST)/bin/python -m pip install --quiet --constraint $(LOWEST)/pins.txt --editable ".[test]"
	@touch $@
