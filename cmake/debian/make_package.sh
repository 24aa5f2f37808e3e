#!/usr/bin/env bash
# Usage: make_package.sh BUILD FOLDER
# Makes the Debian package of a finished build in FOLDER, and prints its path.
set -euo pipefail
umask 022
here=$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")
build=$(readlink -f "$1")
mkdir -p "$2"
folder=$(readlink -f "$2")

# dpkg-shlibdeps must run in a source package, with the files under debian/.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
root=debian/rc1000-vp
mkdir -p "$root/DEBIAN"
printf 'Source: rc1000-vp\n\nPackage: rc1000-vp\nArchitecture: any\n' >debian/control

DESTDIR=$work/$root cmake --install "$build" --prefix /usr >/dev/null
gzip -9n "$root/usr/share/man/man1/rc1000.1"
cp "$root/usr/share/doc/rc1000-vp/"{LICENSE,copyright}
version=$("$build/bin/rc1000" --version | cut -d' ' -f2)
architecture=$(dpkg --print-architecture)
for library in rc1000 fastaes pp1000; do
  echo "lib$library 1 rc1000-vp (>= $version)"
done >"$root/DEBIAN/shlibs"
echo "activate-noawait ldconfig" >"$root/DEBIAN/triggers"

# Only a sweep under mpirun loads mpi.so, and mpirun's package depends on the MPI libraries.
mapfile -t programs < <(find "$root" -type f \( -path '*/bin/*' -o -name '*.so*' \) ! -name mpi.so)
libraries=$(dpkg-shlibdeps -O --warnings=0 -xrc1000-vp "${programs[@]}")

control=$(<"$here/control")
control=${control/@VERSION@/$version}
control=${control/@ARCHITECTURE@/$architecture}
control=${control/@MAINTAINER@/"${DEBFULLNAME:-rc1000-vp} <${DEBEMAIL:-root@localhost}>"}
control=${control/@KIB@/$(du -sk "$root/usr" | cut -f1)}
echo "${control/@LIBRARIES@/${libraries#*=}}" >"$root/DEBIAN/control"
(cd "$root" && find usr -type f -print0 | sort -z | xargs -0 md5sum >DEBIAN/md5sums)

package=$folder/rc1000-vp_${version}_$architecture.deb
dpkg-deb --root-owner-group -Zxz -z2 --build "$root" "$package" >/dev/null
echo "$package"
