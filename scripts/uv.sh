#!/bin/sh
# Runs uv, first installing it into .tools if this machine has none.
set -eu
# A pyenv shim can be on PATH without the program behind it.
uv --version >/dev/null 2>&1 && exec uv "$@"
own="$(cd "$(dirname "$0")/.." && pwd)/.tools/uv"
[ -x "$own/bin/uv" ] || python3 -m pip install --quiet --target "$own" uv >&2
exec "$own/bin/uv" "$@"
