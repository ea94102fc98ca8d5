#!/bin/sh
# Formats, lints and types of the TypeScript, Go and Java clients, and of the benchmark's load.
set -eu
PATH="$PWD/.venv/bin:$PATH"

(cd clients/typescript && npm run --silent lint)

fresh=$(mktemp -d)
trap 'rm -r "$fresh"' EXIT
(cd clients/go && buf generate --output "$fresh")
diff -rq "$fresh/gen" clients/go/gen || { echo 'Run `make generate`.' >&2; exit 1; }
for module in clients/go tests/bench/load; do
    (cd "$module" && go vet ./...)
    unformatted=$(gofmt -d "$module")
    [ -z "$unformatted" ] || { echo "$unformatted"; exit 1; }
done

# The compiler's warnings are errors.
(cd clients/java && mvn --batch-mode --quiet spotless:check test-compile)
