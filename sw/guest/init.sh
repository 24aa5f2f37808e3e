#!/bin/sh
# The guest's first process. `rc1000 qemu` adds it to the initramfs, with a script of calls to its
# functions.
#
# ttyS0 is the kernel's console and standard error; ttyS1, standard input and output; and ttyS2
# carries lines to and from the host.
export PATH=/work:/usr/sbin:/usr/bin:/sbin:/bin HOME=/work
mkdir -p /proc /sys /dev /tmp
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
cd /work || exit
exec 3<>/dev/ttyS2 4<>/dev/ttyS1 </dev/null
stty raw -echo <&3
# The kernel booted with "quiet". Raise the console's log level, to show a driver's warnings.
read -r level _ </proc/sys/kernel/printk
[ "$level" -ge 5 ] || echo 5 >/proc/sys/kernel/printk

send_to_host() { echo "$*" >&3; }
send_to_host booted

# Sends a final message, and waits for the host to kill QEMU. The stty calls wait until the ports'
# output has drained.
end_with() {
  stty -echo <&4
  stty -echo </dev/ttyS0
  send_to_host "$@"
  while :; do sleep 1000; done
}

# load NUMBER FILE PARAMETER...
load() {
  number=$1
  shift
  insmod "$@" || end_with unloadable "$number"
  read -r name _ </proc/modules
  grep -sH . "/sys/module/$name/sections"/.[a-z]* | while IFS=: read -r section address; do
    send_to_host section "$number" "${section##*/}" "$address"
  done
}

begin() {
  send_to_host ready
  read -r _ <&3
}

kill_all_but() {
  read -r self _ </proc/self/stat
  for process in /proc/[0-9]*; do
    case ${process#/proc/} in
      1 | "$1" | "$self") ;;
      *) kill -9 "${process#/proc/}" 2>/dev/null ;;
    esac
  done
}

# run COMMAND. Its output goes through a pipe, so that it does not detect a terminal.
run() {
  stty raw -echo <&4
  mkfifo /dev/rc1000-output
  cat /dev/rc1000-output >&4 &
  carrier=$!
  begin
  # The host sends a line when the time is up.
  { read -r _ <&3 && kill_all_but "$carrier"; } &
  sh -c "$1" >/dev/rc1000-output 3>&- 4>&-
  status=$?
  # The command's background processes would keep the pipe open.
  kill_all_but "$carrier"
  wait "$carrier"
}

shell() {
  begin
  setsid -c sh -i <&4 >&4 2>&4 3>&-
  status=$?
}

# fetch PATH... A serial port would be too slow, so the files go one after another to a disk.
fetch() {
  for name; do
    shift
    if [ -f "$name" ]; then
      send_to_host file "$(stat -L -c %s "$name")"
      set -- "$@" "$name"
    else
      send_to_host missing
    fi
  done
  for _ in 1 2 3 4 5; do [ -b /dev/nvme0n1 ] || sleep 1; done
  [ -b /dev/nvme0n1 ] || end_with diskless
  cat "$@" >/dev/nvme0n1 || end_with diskless
  sync
}

# /rc1000/last is the archive's last file, so it shows whether everything was unpacked. Linux boots
# even if it runs out of memory while unpacking.
grep -q whole /rc1000/last || end_with full
# shellcheck source=/dev/null
. /rc1000/plan
end_with exit "$status"
