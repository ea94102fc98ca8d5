#!/bin/sh
# nginx and Google's gRPC-Web client, for the tests of the HTTP port.
set -eu

if ! dpkg -s nginx-light >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends nginx-light
fi
(cd tests/api/grpc-web && npm ci --ignore-scripts --no-audit --no-fund)
