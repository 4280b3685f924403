#!/bin/sh
# Gets the PostgreSQL, Redis and MongoDB servers that the tests start.
# Programs on PATH are used as they are. The others come from conda-forge, into .tools/stores.
set -eu
cd "$(dirname "$0")/.."
prefix="$PWD/.tools/stores"

missing=""
need() {
    program=$1 package=$2
    command -v "$program" >/dev/null || [ -x "$prefix/bin/$program" ] || missing="$missing $package"
}
ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || need initdb postgresql
need redis-server redis-server
need mongod mongodb
[ -n "$missing" ] || exit 0

echo "Installing into .tools/stores:$missing"
if [ -d "$prefix/conda-meta" ]; then verb=install; else verb=create; fi
for conda in micromamba mamba conda; do
    if command -v "$conda" >/dev/null; then
        # shellcheck disable=SC2086
        exec "$conda" "$verb" --yes --quiet --prefix "$prefix" --override-channels -c conda-forge $missing
    fi
done

echo "Not installed:$missing. Put them or micromamba on PATH." >&2
exit 1
