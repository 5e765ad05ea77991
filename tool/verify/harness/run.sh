#!/bin/sh
# Builds this harness and compares the legacy code with its port. Arguments go to GoogleTest.
# Needs make, g++ and the CUDA Toolkit, and for a port on at::Tensor the PyTorch of python3 or $TORCH.
# After editing a source, delete build/ and support/.
# Exit status: 0 equivalent, 1 a difference, 2 an error, 3 incomplete.
cd "$(dirname "$0")" || exit 2
if ! LC_ALL=C make -j"${JOBS:-$(nproc)}" >make.log 2>&1; then
  echo "error: the harness does not build; see $PWD/make.log" >&2
  exit 2
fi
exec build/driver "$@"
