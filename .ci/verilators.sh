#!/usr/bin/env bash
# Usage: .ci/verilators.sh VERSION...
#
# Builds designs with each of these versions of Verilator, from conda-forge, and tests them in the
# simulator that is in build/. It needs micromamba, and `./dev test` must have run.
set -euo pipefail
cd "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/.."
(($# > 0)) || { sed -n 's/^# \?//; 2,5p' "${BASH_SOURCE[0]}" >&2 && exit 2; }
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

for version in "$@"; do
  echo "==> Verilator $version" >&2
  prefix=$work/$version
  .ci/get_verilator.sh "$version" "$prefix"
  PATH=$prefix/bin:$PATH cmake -S tests/rtl/verilators -B "$prefix/designs" -G Ninja \
    --log-level=WARNING -Drc1000_DIR="$PWD/build/lib/cmake/rc1000"
  cmake --build "$prefix/designs" --parallel "$(nproc)"
  for module in test_verilator test_clocking test_rtl_language test_buses; do
    (cd tests/sw && RC1000_OTHER_DESIGNS=$prefix/designs RC1000_OTHER_VERILATOR=$version \
      python3 -B run.py quick "$module")
  done
done
