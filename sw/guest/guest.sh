#!/usr/bin/env bash
# Makes a Linux guest for `rc1000 qemu` from Debian's packages, and builds modules for it. The
# packages are only unpacked, so no kernel is installed on this computer.
#
#   guest.sh get GUEST              makes the folder GUEST, with vmlinuz and initramfs.cpio
#   guest.sh module GUEST SOURCE    builds the folder SOURCE, which has a Kbuild, into GUEST/*.ko
#   guest.sh checkpatch GUEST       adds the kernel's own style checker, from 140 MB of source
set -euo pipefail
# This relative path is the same in the source tree and in an installed copy.
include=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")/../../include
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "guest.sh: $*" >&2
  exit 1
}

# The packages that the first argument depends on and the second matches.
needed_by() {
  apt-cache depends "$1" | awk -v wanted="$2" '$1 == "Depends:" && $2 ~ wanted { print $2 }'
}

download() {
  ((EUID != 0)) || chown _apt "$scratch" # root's apt downloads as that user
  (cd "$scratch" && apt-get -qq download "$@") || fail "no download of $*; run apt-get update"
  chown "$EUID" "$scratch"
}

make_initramfs() {
  local tree=$scratch/tree applet
  mkdir -p "$tree/bin"
  cp "$busybox" "$tree/bin"
  for applet in $("$busybox" --list); do
    [[ $applet == busybox ]] || ln -s busybox "$tree/bin/$applet"
  done
  (cd "$tree" && find . | "$busybox" cpio -o -H newc -R 0:0 2>/dev/null) >"$scratch/initramfs.cpio"
  mv "$scratch/initramfs.cpio" "$guest"
}

get() {
  [[ ! -f $guest/initramfs.cpio ]] || return 0
  local headers package parts
  export LC_ALL=C
  headers=$(needed_by linux-headers-cloud-amd64 ^linux-headers) || true
  [[ -n $headers ]] || fail "apt knows no linux-headers-cloud-amd64; run apt-get update, on amd64"
  mapfile -t parts < <(needed_by "$headers" '^linux-(headers|kbuild)')
  download "${headers/headers/image}" "$headers" "${parts[@]}" busybox-static
  # Into one folder, because they link to each other.
  for package in "$scratch"/*.deb; do dpkg-deb --extract "$package" "$guest/root"; done
  # Debian 12 has BusyBox and the modules at the top. Debian 13 has them under usr, and compresses
  # the modules.
  [[ -d $guest/root/bin ]] || ln -s usr/bin "$guest/root/bin"
  [[ -d $guest/root/lib ]] || ln -s usr/lib "$guest/root/lib"
  find "$guest/root/lib/modules/" -name '*.ko.xz' -print0 |
    xargs -0 --no-run-if-empty -P "$(nproc)" -n 100 "$busybox" unxz -f

  local release=${headers#linux-headers-}
  sed -i 's|include /usr/src/|include ../|' "$guest/root/usr/src/$headers/Makefile"
  ln -sfn "root/usr/src/$headers" "$guest/headers"
  ln -sfn "root/boot/vmlinuz-$release" "$guest/vmlinuz"
  ln -sfn "root/lib/modules/$release/kernel" "$guest/modules"
  make_initramfs
}

# The sources are linked into a folder of the guest's, so that nothing is written beside them.
module() {
  local source objects file headers=$guest/headers
  [[ -f $1/Kbuild ]] || fail "$1 has no Kbuild"
  source=$(readlink -f "$1")
  [[ -f $guest/initramfs.cpio ]] || fail "there is no guest in $guest; run guest.sh get first"
  objects=$guest/objects/$(cksum <<<"$source" | cut -d' ' -f1)
  if [[ $guest == *[[:space:]:]* ]]; then # which kbuild refuses
    (cd "$guest/root" && cp -a --parents usr/src usr/lib/linux-kbuild-* "$scratch")
    headers=$scratch/usr/src/$(basename "$(readlink -f "$headers")")
    objects=$scratch/objects
  fi
  [[ ! -d $objects ]] || find "$objects" -type l -delete
  mkdir -p "$objects/.include"
  ln -s "$include/rc1000" "$objects/.include"
  find "$source" -mindepth 1 \( -name '.*' -o -samefile "$guest" \) -prune -o -xtype f \
    ! -regex '.*\.\(o\|ko\|mod\|mod\.c\|order\|symvers\)' -printf '%P\0' |
    while IFS= read -r -d '' file; do
      mkdir -p "$objects/$(dirname -- "$file")"
      ln -s "$source/$file" "$objects/$file"
    done
  # Debian's headers come without the vmlinux that BTF would need.
  make --silent --jobs "$(nproc)" -C "$headers" M="$objects" KCPPFLAGS="-I$objects/.include" \
    CONFIG_DEBUG_INFO_BTF_MODULES= W=1 modules
  cp "$objects"/*.ko "$guest"
}

checkpatch() {
  [[ ! -f $guest/scripts/checkpatch.pl ]] || return 0
  download "$(LC_ALL=C needed_by linux-source ^linux-source)"
  dpkg-deb --fsys-tarfile "$scratch"/*.deb | tar -xO --wildcards '*/linux-source-*.tar.xz' |
    tar -xJ -C "$scratch" --strip-components 1 --wildcards --no-wildcards-match-slash \
      '*/scripts/'{checkpatch.pl,spelling.txt,const_structs.checkpatch}
  mv "$scratch/scripts" "$guest"
}

case "${1:-} $#" in
  "get 2" | "module 3" | "checkpatch 2")
    mkdir -p "$2"
    guest=$(readlink -f "$2")
    busybox=$guest/root/bin/busybox
    "$1" "${@:3}"
    ;;
  *)
    sed -n 's/^#   //p' "${BASH_SOURCE[0]}" >&2
    exit 2
    ;;
esac
