#!/usr/bin/env bash
# Ports TREE into OUT with TOOL, shows the diff, and verifies the port.
set -euo pipefail
tool=$1
tree=$2
out=$3

rm -rf "$out"
echo "== thc-migrate apply $tree --out $out"
"$tool" apply "$tree" --out "$out" --rules pointwise

echo
echo "== The diff, without the runtime's headers"
git --no-pager diff --no-index --diff-filter=M "$tree" "$out" || true

echo
if nvidia-smi -L >/dev/null 2>&1; then
  device=cuda
  echo "== Verifying on the GPU"
else
  device=cpu
  echo "== There is no GPU here, so this verifies on the CPU"
fi
"$tool" verify "$tree" "$out" --rules pointwise --device "$device"
