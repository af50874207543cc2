PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint servers bench bench-delay bench-memory bench-commands chaos

demo: .venv/.installed  ## Replay a generated feed and write its report
	$(BIN)/facetwatch demo

test: .venv/.installed-dev  ## Run the tests; those that need a missing server skip
	$(BIN)/pytest $(ARGS)

lint: .venv/.installed-dev  ## Check style and types
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/mypy scripts

servers: .venv/.installed  ## Run Kafka on 9092 and Redis on 6379 until Ctrl-C
	$(BIN)/python -m scripts.servers

bench: .venv/.installed-dev .venv/peers/.installed  ## Time Kafka in to Kafka out beside its peers: make bench TEXT=posts.jsonl
	$(BIN)/python -m benchmarks.speed $(TEXT) $(ARGS)

bench-delay bench-memory bench-commands: bench-%: .venv/.installed-dev  ## The rest of docs/performance.md, on the same TEXT
	$(BIN)/python -m benchmarks.$* $(TEXT) $(ARGS)

chaos: .venv/.installed-dev  ## Break a running system on purpose and check that nothing is lost
	$(BIN)/python -m benchmarks.chaos $(ARGS)

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or later is needed. Name one: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --quiet --editable .
	@touch $@

.venv/.installed-dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --disable-pip-version-check --quiet --editable '.[dev]'
	@touch $@ .venv/.installed

.venv/peers/.installed: pyproject.toml | $(BIN)/pip
	$(BIN)/python -m venv .venv/peers
	.venv/peers/bin/pip install --disable-pip-version-check --quiet --editable '.[bench]'
	@touch $@
