#!/usr/bin/env bash
# Builds the image: a venv beside the system's Python, which Gradescope's own harness needs.
set -euo pipefail
source_dir=$(cd "$(dirname "$0")" && pwd)
venv="$source_dir/../venv"

if ! python3 -c 'import sys; sys.exit(not (3, 10) <= sys.version_info[:2] <= (3, 14))'; then
    echo "This autograder needs Python 3.10 to 3.14, but this image has" \
        "$(python3 --version 2>/dev/null || echo "no python3")." \
        "Choose another base image, such as Ubuntu 22.04." >&2
    exit 1
fi
if ! python3 -c 'import ctypes, ensurepip; ctypes.CDLL("libseccomp.so.2")' 2>/dev/null; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends python3-venv libseccomp2
fi
umask 022
python3 -m venv "$venv"
# The list is complete. --no-deps leaves out Otter's exporters, which the grader never loads.
"$venv/bin/python" -m pip install --no-cache-dir --no-deps -r "$source_dir/requirements.txt"
# Each upload gets a fresh container, which would compile the engine again. (`otter grade` has
# not copied it yet.)
if [ -d "$source_dir/files" ]; then
    "$venv/bin/python" -m compileall -q "$source_dir/files"
fi
# What the course allows students to import, with whatever it needs.
if [ -f "$source_dir/requirements.extra.txt" ]; then
    "$venv/bin/python" -m pip install --no-cache-dir -c "$source_dir/requirements.txt" \
        -r "$source_dir/requirements.extra.txt"
fi
