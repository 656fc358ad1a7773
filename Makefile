PYTHON ?= python3
SEED ?= 1
ifeq ($(OS),Windows_NT)
DEV := .tools/venv/Scripts/python
else
DEV := .tools/venv/bin/python
endif
PYTEST := $(DEV) -m pytest --numprocesses=auto --maxprocesses=4 --dist=worksteal -q

.PHONY: demo tutorial test test-engine lint generate snapshots typescript bench truth conformance fuzz setup

demo: setup
	@$(DEV) -m scripts.demo

tutorial: setup
	@$(DEV) -m scripts.tutorial

test: setup
	$(PYTEST) -m "not slow and not nodejs"

test-engine: setup
	$(PYTEST) -m "slow and not nodejs"

lint: setup
	$(DEV) -m ruff check .
	$(DEV) -m ruff format --check .
	$(DEV) -m mypy --strict __main__.py action policies scripts standin

generate: setup
	$(DEV) -m scripts.generate_schema
	$(DEV) -m scripts.generate_shapes
	$(DEV) -m scripts.generate_cases
	$(DEV) -m scripts.generate_docs
	$(DEV) -m scripts.check_typescript generate
	$(DEV) -m scripts.tutorial --write

snapshots: setup
	$(DEV) -m pytest -q --snapshot-update tests/test_snapshots.py

typescript: setup
	$(DEV) -m scripts.check_typescript
	$(PYTEST) -m nodejs

bench: setup
	$(DEV) -m scripts.bench

truth: setup
	$(DEV) -m scripts.truth --seed $(SEED)

conformance: setup
	$(DEV) -m scripts.conformance

fuzz: setup
	$(DEV) -m scripts.fuzz

setup:
	@$(PYTHON) -m scripts.bootstrap
