#!/bin/sh
# PostgreSQL, the proxy of deploy/, and the checker of its systemd unit.
set -eu

missing=""
for package in postgresql haproxy systemd; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
if [ -n "$missing" ]; then
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi
