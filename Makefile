PYTHON ?= python3
PORT ?= 8000
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test check oracles docs test-tools install lock

run: install
	@echo "Try: curl --data-binary @examples/stale-docs.patch http://127.0.0.1:$(PORT)/lint"
	@$(BIN)/docwitness serve --port $(PORT)

test: install
	$(BIN)/pytest -n auto -rs

check: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/docwitness scan
	$(BIN)/docwitness unused

docs: install
	$(BIN)/python tools/build_docs.py

# Published schemas, GitHub's API description and actionlint. Needs npm and micromamba;
# without this step, the checks against them are skipped.
test-tools: install
	npm install --prefix tests/github --silent --no-audit --no-fund --ignore-scripts --no-package-lock
	tools/install_validators.sh

# The reference kernels against Arm's model, the StableHLO interpreter and ONNX's evaluator.
oracles: .venv-oracles/installed
	PYTHONPATH=rules:oracles .venv-oracles/bin/python -m pytest -q oracles

install: $(VENV)/installed

$(VENV)/installed: pyproject.toml requirements.lock
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --no-deps --requirement requirements.lock
	$(BIN)/python -m pip install --quiet --no-deps --editable .
	$(BIN)/python -m compileall -q app rules
	touch $@

.venv-oracles/installed: oracles/requirements.txt
	$(PYTHON) -m venv .venv-oracles
	.venv-oracles/bin/python -m pip install --quiet --no-deps --requirement oracles/requirements.txt
	touch $@

# Needs uv.
lock:
	uv pip compile --quiet --extra dev --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --output-file requirements.lock
