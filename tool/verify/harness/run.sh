#!/bin/sh
# Builds this harness and compares the legacy code with its port. Arguments go to GoogleTest.
# Needs make, g++, python3 and the CUDA Toolkit, and for a port on at::Tensor the PyTorch of python3
# or $TORCH. After editing a source, delete build/ and support/.
# Exit status: 0 equivalent, 1 a difference, 2 an error, 3 incomplete.
fail() {
  printf 'error: %s\n' "$(printf %s "$1" | tee error.txt)" >&2
  exit 2
}
cd "$(dirname "$0")" || exit 2
rm -f verdict.* error.txt
for program in make python3; do
  command -v $program >/dev/null || fail "the harness needs $program; install it"
done
# thc-migrate passes this where it knows that nothing can run, and has written results.json itself.
if [ "${1-}" != --report-only ]; then
  LC_ALL=C make -s -j"${JOBS:-$(nproc)}" >make.log 2>&1 ||
    fail "the harness does not build ($(grep -a -m1 -E 'error|not found|No such|\*\*\*' make.log)); see $PWD/make.log"
  build/driver --gtest_brief=1 "$@" || fail "the driver in $PWD ended with status $?"
fi
python3 -B report_sites.py
status=$?
# Python's own status for an exception, 1, would read as a difference.
[ -f verdict.txt ] || fail "python3 could not write the report; it must be 3.9 or later"
exit $status
