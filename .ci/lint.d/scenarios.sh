#!/bin/sh
# Formats, lints and types of the TypeScript, Go and Java clients.
set -eu
PATH="$PWD/.venv/bin:$PATH"

(cd clients/typescript && npm run --silent lint)

(
    cd clients/go
    go generate
    go vet ./...
    unformatted=$(gofmt -d ./*.go)
    [ -z "$unformatted" ] || { echo "$unformatted"; exit 1; }
)

# The compiler's warnings are errors.
(cd clients/java && mvn --batch-mode --quiet spotless:check test-compile)
