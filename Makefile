PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt --editable
# Faster than pip: it uses every processor, and leaves out the libraries' own tests. Like pip, it
# passes over files that are not meant to compile.
COMPILE := $(BIN)/python -m compileall -qq -j 0 -x /tests/ .venv/lib || true
RUNTIME := .venv/.runtime
INSTALLED := .venv/.installed

.PHONY: install demo test test-slow lint verify bench oldest

demo: $(RUNTIME)
	$(BIN)/statgrade demo

install: $(INSTALLED)

test: $(INSTALLED)
	$(BIN)/pytest -n auto --dist worksteal -m "not slow" --durations 20

test-slow: $(INSTALLED)
	$(BIN)/pytest -n auto --dist worksteal -m slow
	STATGRADE_LAUNCHER=spawn $(BIN)/pytest -n auto --dist worksteal -m "not slow" tests/sandbox

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

verify: $(INSTALLED)
	$(BIN)/statgrade verify

bench: $(INSTALLED)
	$(BIN)/python -m benchmarks.speed

# The demo, on the oldest libraries that pyproject.toml allows.
oldest:
	$(PYTHON) -m venv .tools/oldest
	$(PYTHON) .ci/oldest_versions.py > .tools/oldest/pins.txt
	.tools/oldest/bin/python -m pip install --quiet --no-compile -c .tools/oldest/pins.txt -e .
	.tools/oldest/bin/statgrade demo --out "$$(mktemp -d)/demo"

$(BIN)/python:
	$(PYTHON) -m venv .venv

$(RUNTIME): pyproject.toml | $(BIN)/python
	$(INSTALL) .
	$(COMPILE)
	touch $@

$(INSTALLED): pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) ".[dev]"
	$(COMPILE)
	touch $@
