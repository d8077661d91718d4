# Every target installs what it needs: Python packages into .venv/, other programs into .tools/.
PYTHON ?= python3
JOBS ?= 3
BIN := .venv/bin
TOOL := $(PYTHON) scripts/tools.py
UV := $(BIN)/uv --quiet --cache-dir .tools/cache/uv

export PATH := $(CURDIR)/$(BIN):$(CURDIR)/.tools/bin:$(PATH)
export CHECKPOINT_DISABLE := 1

.PHONY: synth quick test test-cdktn compat lint docs hooks bench bindings facts node tools compat-tools bench-tools clean
.DELETE_ON_ERROR:

synth: .venv/installed node
	$(BIN)/cloudres synth

quick: .venv/installed-dev tools
	CI= CLOUDRES_CORE=python $(BIN)/python -m pytest -p synth_tests.quick -q -n $(JOBS) -m "not compat and not jsii" $(ARGS)

test: .venv/installed-dev tools
	CLOUDRES_CORE=python $(BIN)/pytest -n $(JOBS) -m "not compat and not jsii" $(ARGS)
	CLOUDRES_CORE=cdktf $(BIN)/pytest -n $(JOBS) -m "not compat and (jsii or every_core)" $(ARGS)

test-cdktn: .venv/installed-dev tools
	CLOUDRES_CORE=cdktn $(BIN)/pytest -n $(JOBS) -m "not compat and every_core" $(ARGS)

compat: .venv/installed-dev compat-tools
	$(BIN)/pytest -n $(JOBS) -m compat $(ARGS)

lint: .venv/installed-dev .tools/installed/biome
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict src
	.tools/biome/node_modules/.bin/biome ci --error-on-warnings src/cloudres_cdktf/hosts/jsii/js

docs: .venv/installed-dev
	rm -rf site
	$(BIN)/sphinx-build --quiet --fail-on-warning --fresh-env --doctree-dir .tools/cache/sphinx docs site

hooks: .venv/installed-dev
	$(BIN)/pre-commit install

bench: .venv/installed-dev bench-tools
	$(BIN)/python -m benchmarks $(ARGS)

bindings: .venv/installed
	$(BIN)/python -m scripts.generate_bindings $(ARGS)

facts: .venv/installed tools
	$(BIN)/python -m scripts.record_facts $(ARGS)
	$(BIN)/python -m scripts.generate_bindings

clean:
	rm -rf .venv .tools dist site

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@ .venv/installed

node:
	@$(TOOL) node

tools: node
	@$(TOOL) terraform external google-newest postgres

compat-tools: tools .tools/installed/moto .tools/installed/oracle .tools/installed/cdktf-cli
	@$(TOOL) large-providers tflint workflow gh python3.10 python3.14

bench-tools: tools .tools/installed/moto .tools/installed/cdktn .tools/installed/cdktn-cli
	@$(TOOL) large-providers terragrunt

# CDKTF's own bindings for exactly google 6.13.0. They need an older core, so they get their own environment.
.tools/installed/oracle: PACKAGES := cdktf-cdktf-provider-google==14.12.0
.tools/installed/cdktn: PACKAGES := cdktn==0.24.0 cdktn-provider-google==21.1.0
.tools/installed/moto: PACKAGES := "moto[server]>=5.1,<6"
.tools/installed/oracle .tools/installed/cdktn .tools/installed/moto: Makefile | .venv/installed-dev node
	$(UV) venv --clear --python $(BIN)/python .tools/$(@F)
	$(UV) pip install --compile-bytecode --python .tools/$(@F) $(PACKAGES)
	touch $@

.tools/installed/cdktf-cli: PACKAGES := cdktf-cli@0.21.0
.tools/installed/cdktn-cli: PACKAGES := cdktn-cli@0.24.0
.tools/installed/biome: PACKAGES := @biomejs/biome@2.6.11
.tools/installed/cdktf-cli .tools/installed/cdktn-cli .tools/installed/biome: Makefile | node
	npm install --prefix .tools/$(@F) --no-audit --no-fund --loglevel=error $(PACKAGES)
	touch $@
