# What CI does before the tests. These write into clients/ as the tests do, so they end first.
.DEFAULT_GOAL := all
include Makefile

.PHONY: all debian lint-typescript lint-web lint-go go-generated lint-java

all: debian lint lint-typescript lint-web lint-go go-generated lint-java $(GRPC_WEB_READY)

debian:
	sh .ci/packages.sh

lint-typescript: $(NODE_READY)
	cd clients/typescript && npm run --silent lint

# The benchmark's harnesses for the peers share the web table's linter.
lint-web: $(WEB_READY)
	cd clients/web && npm run --silent check
	cd clients/web && npm run --silent bundle && git diff --exit-code --stat kozyr_web/static/generated
	cd tests/bench/boardgame-io && ../../../clients/web/node_modules/.bin/biome ci --error-on-warnings
	cd tests/bench/colyseus && ../../../clients/web/node_modules/.bin/biome ci --error-on-warnings

lint-go:
	cd clients/go && go vet ./...
	cd tests/bench/load && go vet ./...
	! gofmt -d clients/go tests/bench/load | grep .

# After lint-go, so that the two do not compile the same packages at once.
go-generated: $(READY) lint-go
	fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && \
		(cd clients/go && ../../$(BIN)/buf generate --output "$$fresh") && \
		{ diff -rq "$$fresh/gen" clients/go/gen || { echo 'Run `make generate`.' >&2; exit 1; }; }
	$(BIN)/python -m scripts.openapi.generate --check

# The compiler's warnings are errors.
lint-java:
	cd clients/java && mvn --batch-mode --quiet spotless:check test-compile
