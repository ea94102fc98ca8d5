#!/bin/sh
# Lints and type-checks the web table.
set -eu

cd clients/web
npm ci --no-audit --no-fund --silent
npm run --silent check
