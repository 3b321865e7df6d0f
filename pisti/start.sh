#!/bin/sh
# What the double-click files for macOS and Linux run: install what is missing, then open the dashboard.
# Everything that it installs goes into one folder, apart from the saved games.
set -u
cd "$(dirname "$0")/.." || exit 1

stop() {
    printf '\n%s\n' "$1" >&2
    # The window may close with the script.
    if [ -t 0 ]; then
        printf 'Press Enter to close. ' >&2
        read -r _
    fi
    exit 1
}

# The limits are those of onnxruntime's wheels.
check_system() {
    if [ "$(uname -s)" = Darwin ]; then
        [ "$(sw_vers -productVersion | cut -d. -f1)" -ge 13 ] ||
            stop "Pişti needs macOS 13 or later: update this Mac, or use another computer."
        return
    fi
    glibc=$(getconf GNU_LIBC_VERSION 2>/dev/null | cut -d. -f2)
    case $(uname -m) in
    x86_64 | aarch64) [ "${glibc:-0}" -ge 28 ] && return ;;
    esac
    stop "Pişti needs a 64-bit Linux such as Ubuntu 20.04 or Debian 10 or later: update this one, or use another computer."
}

get_uv() {
    command -v uv >/dev/null && return
    installer=https://astral.sh/uv/install.sh
    { curl -LsSf $installer || wget -qO- $installer; } 2>/dev/null | UV_UNMANAGED_INSTALL="$program/uv" sh
    command -v uv >/dev/null
}

install() {
    export UV_PYTHON_INSTALL_DIR="$program/python" UV_CACHE_DIR="$program/downloads" PATH="$PATH:$program/uv"
    rm -f "$installed"
    echo "Setting Pişti up. This happens once, needs the internet, and takes a few minutes."
    echo "Step 1 of 3: the installer"
    get_uv || return
    echo "Step 2 of 3: Python"
    "$python" -c '' 2>/dev/null || uv venv --clear --no-project --python 3.12 "$program/environment" || return
    echo "Step 3 of 3: the parts that read the cards and show the score"
    # Older systems get the last release of each part that has a wheel for them, so no compiler is needed.
    uv pip install --python "$python" --only-binary :all: --compile-bytecode --requirements pyproject.toml || return
    uv pip install --python "$python" --quiet --no-deps . || return
    cat pyproject.toml >"$installed"
}

program=${XDG_DATA_HOME:-$HOME/.local/share}/pisti-program
[ "$(uname -s)" = Darwin ] && program="$HOME/Library/Application Support/pisti-program"
python=$program/environment/bin/python
installed=$program/installed.toml

if ! cmp -s pyproject.toml "$installed" || ! "$python" -c '' 2>/dev/null; then
    check_system
    install || stop "Pişti could not be set up: check the internet connection and that 2 GB is free, then start it again."
fi

echo "Starting Pişti. Leave this window open while you play."
# From this folder, so that a newer download runs its own code.
"$python" -m pisti "$@" || stop "Pişti has stopped, for the reason above. If it will not start, delete $program and try again."
