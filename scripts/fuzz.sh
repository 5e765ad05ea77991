#!/usr/bin/env bash
# Runs the fuzzer NAME (cwrap or census) for SECONDS, from the fixtures. Its inputs, and any that
# crashes it, stay in build/fuzz/NAME.
set -euo pipefail
name=$1
seconds=$2

folder=build/fuzz/$name
mkdir -p "$folder/inputs"
suffixes='cu|cuh|cpp|c|h'
[[ $name == cwrap ]] && suffixes='cwrap|yaml'
find fixtures -regextype egrep -regex ".*\.($suffixes)" -not -path '*/ported/*' \
  -exec cp --backup=numbered -t "$folder/inputs" {} +
exec "build/bin/fuzz_$name" "$folder/inputs" -artifact_prefix="$folder/" -max_len=4096 \
  -max_total_time="$seconds" -print_final_stats=1
