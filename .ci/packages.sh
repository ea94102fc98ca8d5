#!/bin/sh
# Installs the Debian packages that the tests need, if any is missing.
set -eu

web="chromium-headless-shell firefox-esr fonts-dejavu-core fonts-noto-core"
deploy="postgresql haproxy nginx-light systemd prometheus" # the last two for their checkers
guides="curl jq"
faults="libfaketime"

missing=""
for package in $web $deploy $guides $faults; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' ||
        missing="$missing $package"
done
if [ -n "$missing" ]; then
    apt-get update -qq
    # shellcheck disable=SC2086
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing
fi
