#!/bin/sh
# Makes a virtual environment, getting uv and the Python version first if need be.
# Usage: scripts/environment.sh FOLDER PYTHON_VERSION [ARGUMENTS OF `uv pip install`...]
set -eu
folder=$1 version=$2
shift 2
root="$(cd "$(dirname "$0")/.." && pwd)"
uv="$root/scripts/uv.sh" tools="$root/.tools"

find_python() {
    for python in "${PYENV_ROOT:-$HOME/.pyenv}/versions/$version".*/bin/python "$tools/python$version/bin/python"; do
        [ -x "$python" ] && echo "$python" && return
    done
    "$uv" python find --no-project --system "$version" 2>/dev/null && return
    if command -v micromamba >/dev/null; then
        micromamba create --yes --quiet --prefix "$tools/python$version" \
            --override-channels -c conda-forge "python=$version" >&2
        echo "$tools/python$version/bin/python"
    else
        echo "$version"  # uv downloads it.
    fi
}

[ -x "$folder/bin/python" ] || "$uv" venv --quiet --no-project --python "$(find_python)" "$folder"
"$uv" pip install --quiet --compile-bytecode --python "$folder/bin/python" "$@"
