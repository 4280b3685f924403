#!/bin/sh
# Gets the Chromium that the page tests drive.
set -eu
command -v chromium >/dev/null && exit 0
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core >/dev/null
else
    echo "The page tests need Chromium on PATH." >&2
    exit 1
fi
