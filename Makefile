PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
DIST ?= dist
NODE_READY := clients/typescript/node_modules/.package-lock.json
WEB_READY := clients/web/node_modules/.package-lock.json
GRPC_WEB_READY := tests/api/grpc-web/node_modules/.package-lock.json
HAS_NPM := $(shell command -v npm 2>/dev/null)
QUICK := $(wildcard $(addprefix tests/,table node game text variants storage api testing/test_scenarios.py))

.PHONY: serve test quick lint format generate pins soak faults bench release packages

serve: $(READY)
	$(BIN)/kozyr serve $(ARGS)

# Twice as many workers as a small machine has cores, since many tests wait on a clock.
test: $(READY) $(if $(HAS_NPM),$(NODE_READY) $(GRPC_WEB_READY) $(WEB_READY))
	$(BIN)/pytest -n 4 $(ARGS)

quick: $(READY)
	$(BIN)/pytest -n 2 -m "not (postgres or browser or toolchain or slow)" $(QUICK) $(ARGS)

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/buf lint proto
	$(BIN)/buf breaking proto --against proto/released.binpb
	$(BIN)/buf format --diff --exit-code proto
	$(BIN)/python -m scripts.error_reasons --check
	$(BIN)/python scripts/generate.py --check
	$(BIN)/python -m scripts.api_docs --check
	$(BIN)/python -m scripts.plugin_reference --check
	$(BIN)/python -m scripts.client_code --check

format: $(READY)
	$(BIN)/ruff check --fix --quiet --exit-zero
	$(BIN)/ruff format
	$(BIN)/buf format --write proto

faults: $(READY)
	FAULTS=$(or $(FAULTS),200) $(BIN)/pytest -s tests/faults/test_storm.py $(ARGS)

soak: $(READY)
	$(BIN)/python -m tests.soak.random_games $(ARGS)

bench: $(READY)
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python -m tests.bench.run $(ARGS)

release: lint
	$(BIN)/python -m tests.release.pin
	$(BIN)/buf build proto --exclude-source-info --output proto/released.binpb

generate: $(READY)
	$(BIN)/python -m scripts.error_reasons
	$(BIN)/python scripts/generate.py
	$(BIN)/python -m scripts.api_docs
	$(BIN)/python -m scripts.plugin_reference
	$(BIN)/python -m scripts.client_code
	cd clients/go && ../../$(BIN)/buf generate
	$(BIN)/python -m scripts.openapi.generate

packages: $(READY) $(NODE_READY)
	$(BIN)/uv build --quiet --wheel --python $(BIN)/python --out-dir "$(DIST)"
	(cd clients/typescript && npm pack --silent)
	mv clients/typescript/kozyr-client-*.tgz "$(DIST)"
	(cd clients/java && mvn --batch-mode --quiet -Dmaven.test.skip package)
	mv clients/java/target/kozyr-client-*.jar "$(DIST)"
	tar -czf "$(DIST)/kozyr-proto-$$($(BIN)/uv version --short).tar.gz" proto/buf.yaml proto/kozyr

pins: $(READY)
	$(BIN)/uv pip compile pyproject.toml --group dev --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --quiet --output-file requirements-dev.txt

%/node_modules/.package-lock.json: %/package-lock.json
	cd $* && npm ci --ignore-scripts --no-audit --no-fund

$(READY): pyproject.toml requirements-dev.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Kozyr needs Python 3.11 or newer.")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements-dev.txt --editable . \
		--editable variants/examples/no-third-pass
	touch $@
