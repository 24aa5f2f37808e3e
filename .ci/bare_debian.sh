#!/usr/bin/env bash
# Usage, as root: .ci/bare_debian.sh demo|package|all SUITE FOLDER [MIRROR]
#
# Runs the committed tree in a bare Debian root, as an ordinary user with sudo, in a path with a
# space. SUITE is bookworm or trixie, and the roots are made in FOLDER.
#
#   demo     `./dev demo`, which must print the README's table
#   package  also docs/install.md, with the package installed and used in a second bare root
#   all      also the tests, the guest and the linters; it takes about an hour
set -euo pipefail
if [[ $# -lt 3 || $# -gt 4 || ! $1 =~ ^(demo|package|all)$ ]]; then
  sed -n '2,9s/^# \?//p' "${BASH_SOURCE[0]}" >&2
  exit 2
fi
checkout=$(dirname "$(dirname "$(readlink -f "${BASH_SOURCE[0]}")")")
extent=$1
suite=$2
mkdir -p "$3/$suite"
folder=$(readlink -f "$3/$suite")
mirror=("${@:4}")
home=/home/user

# Usage: block PAGE LANGUAGE N. Prints the Nth code block of that language.
block() {
  awk -v start="\`\`\`$2" -v wanted="$3" \
    '/^```/ { inside = !is_open && $0 == start && ++seen == wanted; is_open = !is_open; next } inside' \
    "$checkout/$1"
}

# Runs SCRIPT as the user. Its mounts are in a private namespace, and are removed when it ends.
inside() {
  # shellcheck disable=SC2016  # the inner shell expands these
  unshare --mount bash -ec '
    mount --bind "$1" "$1"
    mount -t proc proc "$1/proc"
    mount --rbind /dev "$1/dev"
    mount --rbind /sys "$1/sys"
    exec chroot "$1" runuser --login user --command "bash -exc \"\$SCRIPT\"" --whitelist-environment=SCRIPT' \
    - "$folder/$1" 2>&1
}

make_root() {
  local root=$folder/$1
  if [[ ! -d $folder/bare ]]; then
    if ! command -v debootstrap >/dev/null; then
      apt-get -qq update || true
      apt-get -qq -o DPkg::Lock::Timeout=600 install --no-install-recommends debootstrap
    fi
    rm -rf --one-file-system "$folder/new"
    echo "==> Making a bare $suite in $folder" >&2
    unshare --mount debootstrap --variant=minbase --include=sudo,ca-certificates "$suite" \
      "$folder/new" "${mirror[@]}" >/dev/null
    mv "$folder/new" "$folder/bare"
  fi
  rm -rf --one-file-system "$root"
  cp -a "$folder/bare" "$root"
  chroot "$root" useradd --create-home --shell /bin/bash user
  echo 'user ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/user"
  echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/no-sync"
  # Copy the host's network configuration.
  cp -L /etc/hosts /etc/resolv.conf "$root/etc"
  cp -L /etc/ssl/certs/ca-certificates.crt "$root/etc/ssl/certs"
  printf '[global]\ncert = /etc/ssl/certs/ca-certificates.crt\n' >"$root/etc/pip.conf"
  echo cafile=/etc/ssl/certs/ca-certificates.crt >"$root$home/.npmrc"
}

make_root builder
project="$folder/builder$home/my project"
git -c safe.directory='*' clone --quiet --no-hardlinks "$checkout" "$project"
chroot "$folder/builder" chown -R user: "$home"

SCRIPT="cd 'my project'
RC1000_WERROR=1 ./dev demo >demo.txt" inside builder
diff <(block README.md "" 1 | sed '/^The simulation took/,$d') \
  <(sed '/^The simulation took/,$d' "$project/demo.txt")
grep -q 'Rate without transfers' "$project/demo.txt"
echo "The demo prints the README's table in a bare $suite."
[[ $extent != demo ]] || exit 0

[[ $extent != all ]] || SCRIPT="cd 'my project'
$(block README.md sh 1)
./dev linux-demo
ctest --preset release --tests-regex Program.linux
./dev lint" inside builder

SCRIPT="cd 'my project'
$(block docs/install.md sh 2)
~/.local/bin/rc1000 run --size 4KiB
./dev package" inside builder

# A second root gets only the package and its dependencies.
make_root user
mkdir -p "$folder/user$home/build/package"
cp "$project"/build/package/*.deb "$folder/user$home/build/package"
chroot "$folder/user" chown -R user: "$home"
printf 'APT::Get::Assume-Yes "true";\nAPT::Install-Recommends "false";\n' >"$folder/user/etc/apt/apt.conf.d/bare"
SCRIPT="sudo apt-get -qq update
$(block docs/install.md sh 1 | grep -v '^./dev')
rc1000 design build /usr/share/rc1000/examples/rot13/rot13.sv --top rot13 --out rot13.so
rc1000 run --design ./rot13.so --size 4KiB
cc /usr/share/rc1000/examples/drivers/3_encrypt_a_block.c \$(pkg-config --cflags --libs rc1000)
./a.out" inside user
echo "All passed."
