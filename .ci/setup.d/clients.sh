#!/bin/sh
# What the TypeScript, Go and Java clients build with, and the tools of the game by curl.
set -eu

if ! command -v jq >/dev/null || ! command -v curl >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends curl jq
fi
for tool in npm go mvn; do
    command -v "$tool" >/dev/null || {
        echo "CI needs $tool: Node 20, Go 1.26, and Maven 3.8 on Java 17." >&2
        exit 1
    }
done

make clients/typescript/node_modules/.package-lock.json
(cd clients/go && go mod download)
