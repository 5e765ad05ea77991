#!/bin/sh
# Records the legacy side with the active Python, which may be as old as 3.6. See --help.
PYTHONPATH="$(cd "$(dirname "$0")" && pwd)/python" exec python -B -m thcm_verify.portable.record "$@"
