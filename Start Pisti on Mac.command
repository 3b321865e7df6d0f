#!/bin/sh
# Double-click this file. If macOS will not open it: System Settings > Privacy & Security > Open Anyway.
exec sh "$(dirname "$0")/pisti/start.sh" "$@"
