#!/bin/sh
# Lints and type-checks the web table.
set -eu

cd clients/web
npm ci --no-audit --no-fund --silent
npm run --silent check

# The benchmark's harness for boardgame.io shares this linter.
PATH="$PWD/node_modules/.bin:$PATH"
cd ../../tests/bench/boardgame-io
biome ci --error-on-warnings
