# shellcheck shell=bash
# Installs the tools of a check under target/, again only when its list of packages changes. Source this file.

tools_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)/target/tools

# python_env NAME REQUIREMENTS...: prints the bin folder of a virtual environment that has those packages.
python_env() {
    local dir=$tools_dir/$1 file options=()
    shift
    if ! cat "$@" | cmp -s - "$dir/installed"; then
        for file in "$@"; do options+=(--requirement "$file"); done
        python3 -m venv --clear "$dir" >&2 || return
        "$dir/bin/pip" install --quiet --disable-pip-version-check --no-compile "${options[@]}" >&2 || return
        cat "$@" >"$dir/installed"
    fi
    echo "$dir/bin"
}

# node_env NAME PACKAGE_JSON: prints the node_modules folder that has those packages.
node_env() {
    local dir=$tools_dir/$1
    if ! cmp -s "$2" "$dir/installed"; then
        mkdir -p "$dir" && cp "$2" "$dir/package.json" || return
        npm install --prefix "$dir" --no-audit --no-fund --no-package-lock --ignore-scripts --loglevel error >&2 || return
        cp "$2" "$dir/installed"
    fi
    echo "$dir/node_modules"
}

# use_node MAJOR: puts a Node.js at least that new on PATH, from conda-forge if the system's is older.
use_node() {
    local dir=$tools_dir/node-$1
    if node -e "process.exit(+(parseInt(process.versions.node) < $1))" 2>/dev/null; then
        return
    fi
    if [[ ! -x $dir/bin/node ]]; then
        if ! command -v micromamba >/dev/null; then
            echo "this check needs Node.js $1 or later: install it, or micromamba to fetch it" >&2
            return 1
        fi
        micromamba create --quiet --yes --prefix "$dir" --channel conda-forge "nodejs=$1" >&2 || return
    fi
    PATH=$dir/bin:$PATH
}
