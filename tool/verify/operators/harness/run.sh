#!/bin/sh
# Builds this harness and compares each operator's THC functions with its native ones.
# Needs make, g++ and the CUDA Toolkit. After editing a source, delete build/.
# Exit status: 0 equivalent, 1 a difference, 2 an error, 3 incomplete.
cd "$(dirname "$0")" || exit 2
rm -f build/*.verdict
if ! make -j"${JOBS:-$(nproc)}" >make.log 2>&1; then
  echo "error: the harness does not build; see $PWD/make.log" >&2
  exit 2
fi
cd build || exit 2
grep -H '' -- *.verdict | sed 's/\.verdict:/: /'
if grep -q '^different' -- *.verdict; then exit 1; fi
if grep -qv '^verified' -- *.verdict; then exit 3; fi
