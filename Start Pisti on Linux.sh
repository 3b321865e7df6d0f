#!/bin/sh
# Double-click this file. If that only shows this text, right-click it and choose "Run as a Program".
start=$(cd "$(dirname "$0")" && pwd)/pisti/start.sh

# Some file managers give a program no window, and the first install has to show its progress.
if [ ! -t 1 ] && [ -n "${DISPLAY:-}${WAYLAND_DISPLAY:-}" ]; then
    for terminal in "x-terminal-emulator -e" "gnome-terminal --" "ptyxis --" "konsole -e" "xfce4-terminal -x" "xterm -e"; do
        # shellcheck disable=SC2086
        command -v "${terminal% *}" >/dev/null && exec $terminal sh "$start" "$@"
    done
fi
exec sh "$start" "$@"
