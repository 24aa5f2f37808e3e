# shellcheck shell=bash
# Completion for rc1000. The program knows its own commands, options, designs and settings.
_rc1000() {
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" __complete "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
  if [[ ${COMPREPLY[0]-} == *= ]]; then compopt -o nospace 2>/dev/null || true; fi
}
complete -o default -F _rc1000 rc1000
