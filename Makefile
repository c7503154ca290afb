# Needs only Python 3.11+ and make. Everything is installed into .venv. `make lint` needs Node too.
PYTHON ?= $(shell for p in python3 python python3.14 python3.13 python3.12 python3.11; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && { echo $$p; break; }; done)
BIN := .venv/bin
# The versions that were tested. `make constraints` moves them to the newest.
INSTALL := $(BIN)/pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo play test lint lint-js benchmarks images notebooks schemas languages constraints

demo: .venv/has-tearsim
	$(BIN)/tearsim demo

play: .venv/has-tearsim
	$(BIN)/tearsim play

test: .venv/has-test
	$(BIN)/python -m pytest --numprocesses auto --maxprocesses 4

lint: .venv/has-test .venv/has-lint lint-js
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict tearsim
	$(BIN)/lint-imports

lint-js: node_modules/.installed
	node_modules/.bin/biome check --error-on-warnings
	node .ci/check_js_types.mjs

benchmarks: .venv/has-test
	$(BIN)/python benchmarks/all.py

images: .venv/has-test
	cd tests && ../$(BIN)/python -m support.images

notebooks: .venv/has-test
	$(BIN)/python tests/support/notebooks.py

schemas: .venv/has-tearsim
	$(BIN)/python tests/support/schemas.py

# Adds new messages to the catalogues. NEW=it also starts one.
languages: .venv/has-tearsim
	$(BIN)/python tests/support/catalogues.py $(NEW)

# Needs uv. One version of each library, which must serve every supported Python.
constraints:
	uv pip compile --quiet --upgrade --all-extras --universal --python-version 3.11 --fork-strategy fewest \
		--no-annotate --no-header --output-file constraints.txt pyproject.toml
	sed -i.old 's/ ;.*//' constraints.txt && rm constraints.txt.old

$(BIN)/pip:
	@test -n "$(PYTHON)" || { echo "tearsim needs Python 3.11 or newer. Name one with: make PYTHON=/path/to/python"; exit 1; }
	$(PYTHON) -m venv .venv

.venv/has-tearsim: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable .
	@touch $@

.venv/has-%: pyproject.toml constraints.txt | $(BIN)/pip
	$(INSTALL) --editable ".[$*]"
	@touch $@

node_modules/.installed: package.json
	npm install --silent --no-package-lock --no-audit --no-fund
	@touch $@
