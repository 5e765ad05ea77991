#!/usr/bin/env bash
# Makes VENV an environment with PyTorch at VERSION (or the newest) and the Python linters.
set -euo pipefail
venv=$1
version=$2

torch="torch==$version"
[[ $version == newest ]] && torch=torch
wanted=("$torch" numpy ninja setuptools mypy==1.18.2 ruff==0.14.0)

[[ $version != newest && $(cat "$venv/installed" 2>/dev/null) == "${wanted[*]}" ]] && exit 0
python3 -m venv "$venv"
"$venv/bin/python" -m pip install --quiet --upgrade "${wanted[@]}"
echo "${wanted[*]}" >"$venv/installed"
