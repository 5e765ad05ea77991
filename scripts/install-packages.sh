#!/usr/bin/env bash
# Installs the Debian packages that the build needs, and with --tests those that the checks need.
set -euo pipefail

if ! command -v nvcc >/dev/null; then
  echo "nvcc is not on the PATH. Install the CUDA Toolkit, and add its bin folder." >&2
  exit 2
fi

packages=(binutils ccache clang-22 cmake g++ git googletest libclang-22-dev libdlpack-dev
  libgmock-dev libgtest-dev libzstd-dev lld-22 llvm-22-dev make ninja-build python3-venv zlib1g-dev)
if [[ ${1-} == --tests ]]; then
  packages+=(clang-format-22 clang-tidy-22 libclang-rt-22-dev python3-dev strace)
  packages+=(chromium chromium-driver python3-jsonschema python3-selenium)
fi

missing=()
for package in "${packages[@]}"; do
  [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
    missing+=("$package")
done
((${#missing[@]})) || exit 0

as_root=()
((EUID == 0)) || as_root=(sudo)
"${as_root[@]}" apt-get update
"${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
  apt-get install -y --no-install-recommends "${missing[@]}"
