#!/bin/sh
# stubs.sh SIDE PROVIDER...: prints a C file that defines each function that SIDE calls and nothing
# provides, so that such a call is reported and the others still run.
set -eu
side=$1
shift
echo '#include "Probe.h"'
# A symbol with a version has been found in a shared library.
{ nm -D --defined-only "$@"; nm -D --undefined-only "$side"; } |
  awk 'NF == 3 { defined[$3] } $1 == "U" && $2 !~ /@/ && !($2 in defined) { print $2 }' |
  while read -r symbol; do
    name=$(c++filt -p "$symbol" | tr -d '"\\')
    echo "void $symbol() { thcm_unsupported(\"calls $name, which has no body in this harness\"); }"
  done
