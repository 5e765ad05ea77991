#!/bin/sh
# Builds legacy/ and ported/ with the active Python's PyTorch, and compares them. See --help.
# Exit status: 0 equivalent, 1 a difference, 2 an error, 3 incomplete.
exec "$(command -v python || echo python3)" -B "$(dirname "$0")/python/check.py" "$@"
