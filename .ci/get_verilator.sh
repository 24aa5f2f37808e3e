#!/usr/bin/env bash
# Usage: .ci/get_verilator.sh VERSION PREFIX
#
# Installs that version of Verilator from conda-forge, with micromamba. Its dependencies are a
# compiler and interpreters, which are not needed.
set -euo pipefail
micromamba create --quiet --yes --prefix "$2" --override-channels --channel conda-forge \
  --no-deps "verilator=$1" libstdcxx libgcc libzlib >/dev/null
