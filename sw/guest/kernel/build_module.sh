#!/usr/bin/env bash
# Builds a folder's kernel modules for a guest, and prints their paths. The folder is not written
# to: kbuild works in a tree of symbolic links under OBJECTS.
#
#   build_module.sh GUEST SOURCE OBJECTS plain      as for a real machine
#   build_module.sh GUEST SOURCE OBJECTS checked    to call the checker module, which comes first
#
# Any further arguments are the Module.symvers of other modules, whose symbols these may use.
set -euo pipefail
shopt -s nullglob inherit_errexit
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
include=$(readlink -f "$here/../../../include") # the same in an installed copy
guest=$(readlink -f "$1")
source=$(readlink -f "$2")
objects=$3/$(cksum <<<"$guest" | cut -d' ' -f1)
headers=$guest/headers

fail() {
  echo "$*" >&2
  exit 1
}

files_in() {
  find "$1" -mindepth 1 \( -name '.*' -o -samefile "$guest" -o -samefile "$objects" \) -prune \
    -o -xtype f ! -regex '.*\.\(o\|ko\|mod\|mod\.c\|order\|symvers\)' -printf '%P\0' | sort -z
}

# The checksum of each file that a build may read: the folder's sources, and every other file that
# the last build included. A file's time can go backwards, so it would not show every change.
checksums() {
  (
    cd "$1"
    files_in . | { grep -zE '(\.([chS]|mk|inc)|(^|/)(Kbuild|Makefile))$' || true; } |
      xargs -0 --no-run-if-empty cksum --
    [[ ! -f $2/included ]] || xargs -d '\n' --no-run-if-empty cksum -- <"$2/included" 2>&1 || true
  )
  stat -L -c %Y "$guest/headers/Module.symvers"
  cat "$here"/build_module.sh "$here"/include/{*.h,asm/*.h} "$include"/rc1000/{,regs/}*.h | cksum
  echo "${KCFLAGS:-} ${KCPPFLAGS:-}"
}

# Links the source's files into $2, and its neighbours into the folders above, for "../include".
link_tree() {
  local file from=$1 to=$2
  mkdir -p "$to"
  find "$to" -xtype l -delete
  while IFS= read -r -d '' file; do
    [[ $file != */* ]] || mkdir -p "$to/${file%/*}"
    [[ -L $to/$file ]] || ln -s "$from/$file" "$to/$file"
  done < <(files_in "$from")
  for _ in 1 2 3; do
    from=$(dirname "$from") to=${to%/*}
    find "$to" -maxdepth 1 -type l -delete
    find "$from" -mindepth 1 -maxdepth 1 -exec ln -s -t "$to" {} + 2>/dev/null || true
  done
}

# kbuild rejects a path with a space or a colon.
copy_headers_if_needed() {
  [[ $guest == *[[:space:]:]* ]] || return 0
  mkdir -p "$objects/headers"
  (cd "$guest/root" && cp -au --parents usr/src usr/lib/linux-kbuild* "$objects/headers")
  headers=$objects/headers/usr/src/$(basename "$(readlink -f "$guest/headers")")
}

# build SOURCE FOLDER MAKE_ARGUMENT...
build() {
  local from=$1 folder=$2 tree=$2/_/_/_/module now status=0 file
  shift 2
  mkdir -p "$folder"
  now=$(checksums "$from" "$folder")
  if [[ ! -f $folder/built || $now != "$(<"$folder/checksums")" ]]; then
    rm -f "$folder/built"
    touch "$folder/checksums"
    link_tree "$from" "$tree"
    # A new link makes make rebuild a changed file, whatever the file's own time is. Any other
    # change rebuilds everything.
    { grep -vxFf "$folder/checksums" <<<"$now" || true; } | cut -d' ' -f3- |
      while IFS= read -r file; do
        if [[ -L $tree/$file ]]; then touch -h "$tree/$file"; else find "$tree" -name '*.o' -delete; fi
      done
    echo "$now" >"$folder/checksums"
    copy_headers_if_needed
    ln -sfn "$include/rc1000" "$folder/rc1000"
    ln -sfn "$here/include" "$folder/redirect"
    # Debian's headers come without the vmlinux that BTF would need.
    MAKEFLAGS='' make --silent --check-symlink-times --jobs "$(nproc)" -C "$headers" M="$tree" \
      PWD="$tree" \
      KCPPFLAGS="-I$folder ${KCPPFLAGS:-}" CONFIG_DEBUG_INFO_BTF_MODULES= "${architecture[@]}" \
      "$@" modules >"$folder/log" 2>&1 || status=$?
    while IFS= read -r line; do echo "${line//"$tree"/"$from"}"; done <"$folder/log" >&2
    ((status == 0)) || exit 1
    # User-Mode Linux gives .data an address, and gdb then misplaces the other sections' lines.
    ((${#architecture[@]} == 0)) ||
      find "$tree" -name '*.ko' -type f -exec objcopy --change-section-address '*=0' {} \;
    find "$tree" -name '.*.o.cmd' -exec cat {} + | sed -n "s|^ *$tree/\(.*\) \\\\$|\1|p" |
      sort -u >"$folder/included"
    checksums "$from" "$folder" >"$folder/checksums"
    touch "$folder/built"
  fi
  sed "s|^\([^/]\)|$tree/\1|; s|\.o$|.ko|" "$tree/modules.order"
}

[[ -f $source/Kbuild || -f $source/Makefile ]] || fail "$2 has no Kbuild"
[[ $objects != *[[:space:]:]* ]] || fail "kbuild cannot work in $3, which has a space or a colon"
architecture=()
if grep -qs '^CONFIG_UML=y' "$guest/headers/.config"; then architecture=(ARCH=um); fi
mkdir -p "$objects"
exec 3>"$objects/lock"
flock 3

folder=$objects/$4-$(cksum <<<"$source" | cut -d' ' -f1)
if [[ $4 == plain ]]; then
  build "$source" "$folder" W=1
  exit
fi
checker=$(build "$here/checker" "$objects/checker")
echo "$checker"
# NOSTDINC_FLAGS comes before the kernel's include folders. Each call keeps its own return address.
# User-Mode Linux is itself optimised for size, and a module is optimised as for a real machine.
build "$source" "$folder" KBUILD_EXTRA_SYMBOLS="${checker%/*}/Module.symvers ${*:5}" KCFLAGS="-O2 ${KCFLAGS:-}" \
  NOSTDINC_FLAGS="-nostdinc -I$folder/redirect -include $folder/redirect/rc1000_redirect.h -g \
    -fno-optimize-sibling-calls -fno-crossjumping -fno-tree-tail-merge -fno-ipa-icf \
    -fmacro-prefix-map=$folder/_/_/_/module/="
