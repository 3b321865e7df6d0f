PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run demo test test-realtime lint train

run: $(VENV)/.play
	$(BIN)/pisti

demo: $(VENV)/.play
	$(BIN)/pisti demo

test: $(VENV)/.test
	$(BIN)/pytest --numprocesses auto --dist loadfile -m 'not realtime'

# These play a film through a browser's camera in real time, so nothing runs beside them.
test-realtime: $(VENV)/.test
	$(BIN)/pytest -m realtime

# mypy reads torch's types, so linting needs the training extra too.
lint: $(VENV)/.test $(VENV)/.lint $(VENV)/.train
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

train: $(VENV)/.train
	$(BIN)/python -m models.training

$(VENV)/.play: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable .
	touch $@

$(VENV)/.test $(VENV)/.lint $(VENV)/.train: $(VENV)/.%: $(VENV)/.play
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@
