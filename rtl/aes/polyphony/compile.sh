#!/usr/bin/env bash
# Remakes the Verilog beside this script. `./dev hls` runs it, with Polyphony's program as its argument.
set -euo pipefail
polyphony=$(readlink -f "$1")
cd "$(dirname "${BASH_SOURCE[0]}")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for name in naive restructured; do
  module=${name}_i128i128
  PYTHONDONTWRITEBYTECODE=1 "$polyphony" -d "$scratch" -o top "$name.py"
  # It can fail and still exit with 0.
  [[ -s $scratch/$module.v ]] || {
    echo "Polyphony has made nothing of $name.py" >&2
    exit 1
  }
  cat - "$scratch/$module.v" >"$module.v" <<END
// Made from $name.py by Polyphony. Do not edit it: \`./dev hls\` makes it again.
/* verilator lint_off WIDTH */
/* verilator lint_off UNUSEDSIGNAL */
END
done
