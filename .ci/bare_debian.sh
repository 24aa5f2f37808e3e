#!/usr/bin/env bash
# Usage, as root: .ci/bare_debian.sh FOLDER [MIRROR]
#
# Proves the README's two commands and docs/install.md in bare Debian 12 roots, which it makes in
# FOLDER. It takes the committed tree, as an ordinary user with sudo, in a path with a space.
# This takes over half an hour, so .ci/run leaves it out.
set -euo pipefail
checkout=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
mkdir -p "$1"
folder=$(readlink -f "$1")
home=/home/user

# The nth `sh` block of a page.
block() {
  awk -v wanted="$2" '/^```/ { inside = $0 == "```sh" && ++seen == wanted; next } inside' "$checkout/$1"
}

# Runs a script as the user. The mounts are private to it, and go when it ends.
inside() {
  # shellcheck disable=SC2016  # the inner shell expands these
  unshare --mount bash -ec '
    mount -t proc proc "$1/proc"
    mount --rbind /dev "$1/dev"
    mount --rbind /sys "$1/sys"
    exec chroot "$1" runuser --login user --command "bash -exc \"\$SCRIPT\"" --whitelist-environment=SCRIPT' \
    - "$folder/$1" 2>&1
}

make_root() {
  local root=$folder/$1
  if [[ ! -d $folder/bare ]]; then
    debootstrap --variant=minbase --include=sudo,ca-certificates bookworm "$folder/new" "${mirror[@]}"
    mv "$folder/new" "$folder/bare"
  fi
  rm -rf --one-file-system "$root"
  cp -a "$folder/bare" "$root"
  chroot "$root" useradd --create-home --shell /bin/bash user
  echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
  # This computer's way to the network.
  cp -L /etc/hosts /etc/resolv.conf "$root/etc"
  cp -L /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs"
  printf '[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n' >"$root/etc/pip.conf"
}

mirror=("${@:2}")
make_root builder
mkdir "$folder/builder$home/my project"
git -C "$checkout" archive HEAD | tar -xC "$folder/builder$home/my project"
chroot "$folder/builder" chown -R user: "$home"

# The first demo installs the packages, and the second is timed without them.
SCRIPT="cd 'my project'
./dev demo
rm -r build
time ./dev demo
$(block README.md 1)
$(block docs/install.md 2)
~/.local/bin/rc1000 run --size 4KiB
./dev package" inside builder

# Another root has only the package, and what that depends on.
make_root user
mkdir -p "$folder/user$home/build/package"
cp "$folder/builder$home/my project"/build/package/*.deb "$folder/user$home/build/package"
chroot "$folder/user" chown -R user: "$home"
printf 'APT::Get::Assume-Yes "true";\nAPT::Install-Recommends "false";\n' >"$folder/user/etc/apt/apt.conf.d/bare"
SCRIPT="sudo apt-get -qq update
$(block docs/install.md 1 | grep -v '^./dev')
rc1000 design build /usr/share/rc1000/examples/rot13/rot13.sv --top rot13 --out rot13.so
rc1000 run --design ./rot13.so --size 4KiB
cc /usr/share/rc1000/examples/drivers/3_encrypt_a_block.c \$(pkg-config --cflags --libs rc1000)
./a.out" inside user
echo "All passed."
