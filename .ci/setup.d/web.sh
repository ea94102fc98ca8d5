#!/bin/sh
# The browsers and fonts for tests/web.
set -eu

if ! dpkg -s chromium firefox-esr fonts-dejavu-core fonts-noto-core >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        chromium firefox-esr fonts-dejavu-core fonts-noto-core
fi
