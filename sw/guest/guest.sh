#!/usr/bin/env bash
# Makes a Linux guest for `rc1000 qemu` or `rc1000 uml` from Debian's packages. The packages are
# only unpacked, so no kernel is installed on this computer.
#
#   guest.sh get GUEST              makes the folder GUEST, with vmlinuz and initramfs.cpio
#   guest.sh uml GUEST              makes the folder GUEST, with linux and initramfs.cpio
#   guest.sh module GUEST SOURCE    builds the folder SOURCE, which has a Kbuild, into GUEST/*.ko
#   guest.sh checkpatch GUEST       adds the kernel's own style checker, from 140 MB of source
set -euo pipefail
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "guest.sh: $*" >&2
  exit 1
}

# Prints the dependencies of the package $1 whose names match the pattern $2.
needed_by() {
  apt-cache depends "$1" | awk -v wanted="$2" '$1 == "Depends:" && $2 ~ wanted { print $2 }'
}

download() {
  ((EUID != 0)) || chown _apt "$scratch" # root's apt downloads as that user
  (cd "$scratch" && apt-get -qq download "$@") || fail "cannot download $*; run apt-get update"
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

# Unpacks all packages into one folder, because they contain symbolic links to each other. Debian 12
# has BusyBox and the modules at the top, and Debian 13 has them under usr.
unpack() {
  local package
  for package in "$@"; do dpkg-deb --extract "$package" "$guest/root"; done
  [[ -d $guest/root/bin ]] || ln -s usr/bin "$guest/root/bin"
  [[ -e $guest/root/lib ]] || ln -sfn usr/lib "$guest/root/lib"
}

# Writes the archive of a downloaded linux-source package to standard output.
kernel_source() {
  dpkg-deb --fsys-tarfile "$scratch"/linux-source*.deb | tar -xO --wildcards '*/linux-source-*.tar.xz'
}

get() {
  [[ ! -f $guest/initramfs.cpio ]] || return 0
  local headers parts
  export LC_ALL=C
  headers=$(needed_by linux-headers-cloud-amd64 ^linux-headers) || true
  [[ -n $headers ]] || fail "linux-headers-cloud-amd64 not found; run apt-get update, on amd64"
  mapfile -t parts < <(needed_by "$headers" '^linux-(headers|kbuild)')
  download "${headers/headers/image}" "$headers" "${parts[@]}" busybox-static
  unpack "$scratch"/*.deb
  # Debian 13 compresses the modules.
  find "$guest/root/lib/modules/" -name '*.ko.xz' -print0 |
    xargs -0 --no-run-if-empty -P "$(nproc)" -n 100 "$busybox" unxz -f

  local release=${headers#linux-headers-}
  sed -i 's|include /usr/src/|include ../|' "$guest/root/usr/src/$headers/Makefile"
  ln -sfn "root/usr/src/$headers" "$guest/headers"
  ln -sfn "root/boot/vmlinuz-$release" "$guest/vmlinuz"
  ln -sfn "root/lib/modules/$release/kernel" "$guest/modules"
  make_initramfs
}

# The kernel is built again only if our own part of it has changed.
uml() {
  local ours=("$here"/kernel/uml/* "$here/../../include/rc1000/guest_protocol.h") stamp program
  stamp=$(cat "${ours[@]}" | cksum)
  [[ ! -f $guest/initramfs.cpio || $stamp != "$(cat "$guest/stamp" 2>/dev/null)" ]] || return 0
  [[ ! -e $guest/vmlinuz ]] || fail "$guest is a guest for QEMU; name another folder"
  for program in gcc make flex bison bc patch xz; do
    command -v "$program" >/dev/null ||
      fail "$program is missing; install gcc, make, flex, bison, bc, patch and xz-utils"
  done
  echo "guest.sh: building User-Mode Linux, which takes about 5 CPU minutes and 2 GB" >&2
  download linux-source-6.12 busybox-static
  local tree=$scratch/linux headers=$guest/root/usr/src/linux-uml
  mkdir "$tree"
  kernel_source | tar -xJ -C "$tree" --strip-components 1
  patch --silent -d "$tree" -p1 <"$here/kernel/uml/linux.patch"
  cp "$here/kernel/uml/bridge.c" "${ours[-1]}" "$tree/arch/um/drivers"
  cp "$here/kernel/uml/config" "$tree/rc1000.config"
  local make=(make --silent --jobs "$(nproc)" -C "$tree" ARCH=um)
  export KBUILD_BUILD_TIMESTAMP=1970-01-01 KBUILD_BUILD_USER=rc1000 KBUILD_BUILD_HOST=rc1000
  "${make[@]}" KCONFIG_ALLCONFIG=rc1000.config allnoconfig
  ! grep ^CONFIG "$tree/rc1000.config" | grep -vxFf "$tree/.config" >&2 ||
    fail "this version of Linux does not accept the options above"
  KCFLAGS=-w "${make[@]}" KASAN_SANITIZE=n all # KASAN checks only the modules

  rm -rf "$guest/root" "$guest/initramfs.cpio"
  mkdir -p "$headers" "$guest/root/usr/lib/linux-kbuild"
  unpack "$scratch"/busybox*.deb
  tar -c -C "$tree" --exclude='*.[oa]' --exclude='.*.cmd' .config Makefile Module.symvers include \
    scripts arch/um arch/x86/{Makefile,Makefile.um,include,um} | tar -x -C "$headers"
  ln -sfn root/usr/src/linux-uml "$guest/headers"
  install "$tree/linux" "$guest/linux"
  echo "$stamp" >"$guest/stamp"
  make_initramfs
}

module() {
  [[ -f $guest/initramfs.cpio ]] || fail "there is no guest in $guest; run guest.sh get first"
  local objects=$guest/objects
  [[ $guest != *[[:space:]:]* ]] || objects=$scratch # kbuild rejects such paths
  bash "$here/kernel/build_module.sh" "$guest" "$1" "$objects" plain | xargs -r -d '\n' cp -t "$guest"
}

checkpatch() {
  [[ ! -f $guest/scripts/checkpatch.pl ]] || return 0
  download "$(LC_ALL=C needed_by linux-source ^linux-source)"
  kernel_source | tar -xJ -C "$scratch" --strip-components 1 --wildcards --no-wildcards-match-slash \
    '*/scripts/'{checkpatch.pl,spelling.txt,const_structs.checkpatch}
  mv "$scratch/scripts" "$guest"
}

case "${1:-} $#" in
  "get 2" | "uml 2" | "module 3" | "checkpatch 2")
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
