#!/usr/bin/env bash
# Installs WHEEL into a fresh environment outside the checkout, then ports and verifies TREE with it.
set -euo pipefail
wheel=$(realpath "$1")
tree=$(realpath "$2")

fail() {
  echo "$wheel: $1" >&2
  exit 1
}

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
python3 -m venv env
env/bin/pip install --quiet --no-index "$wheel"
cp -r "$tree" tree

(($(stat -c %s "$wheel") < 30000000)) || fail "it is past 30 MB"
[[ $(readelf -d env/bin/thc-migrate) != *NEEDED* ]] || fail "its program needs a shared library"
strace --seccomp-bpf -f -qq -e trace=%file -o opened env/bin/thc-migrate apply tree --out ported --rules pointwise
! grep -m3 -E '/usr/(lib/llvm|include/clang)' opened || fail "its program reads this machine's LLVM"
env/bin/thc-migrate verify tree ported --rules pointwise --device cpu
