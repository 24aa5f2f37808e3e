#!/usr/bin/env bash
# Regenerates the Verilog in this folder. `./dev hls` runs it with the path of Polyphony's program.
set -euo pipefail
polyphony=$(readlink -f "$1")
cd "$(dirname "${BASH_SOURCE[0]}")"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for name in naive restructured; do
  module=${name}_i128i128
  PYTHONDONTWRITEBYTECODE=1 "$polyphony" -d "$scratch" -o top "$name.py"
  # Polyphony can fail and still exit with status 0.
  [[ -s $scratch/$module.v ]] || {
    echo "Polyphony produced no output for $name.py" >&2
    exit 1
  }
  cat - "$scratch/$module.v" >"$module.v" <<END
// Made from $name.py by Polyphony. Do not edit it: \`./dev hls\` makes it again.
/* verilator lint_off WIDTH */
/* verilator lint_off UNUSEDSIGNAL */
END
done
