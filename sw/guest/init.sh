#!/bin/sh
# The guest's first process. `rc1000 qemu` and `rc1000 uml` add it to the initramfs, with a script
# of calls to its functions.
#
# Descriptor 3 carries lines to and from the host, and 4 is standard input and output. In QEMU they
# are the serial ports ttyS2 and ttyS1, and ttyS0 is the kernel's console and standard error.
export PATH=/work:/usr/sbin:/usr/bin:/sbin:/bin HOME=/work
mkdir -p /proc /sys /dev /tmp
mount -t proc proc /proc
mount -t sysfs sysfs /sys
mount -t devtmpfs devtmpfs /dev
cd /work || exit
is_uml() { [ -c /dev/simulator-control ]; }
if is_uml; then
  exec 3<>/dev/simulator-control 4<>/dev/simulator-terminal </dev/null >/dev/simulator-errors 2>&1
else
  exec 3<>/dev/ttyS2 4<>/dev/ttyS1 </dev/null
  stty raw -echo <&3
fi
# The kernel booted with "quiet". Raise the console's log level, to show a driver's warnings.
read -r level _ </proc/sys/kernel/printk
[ "$level" -ge 5 ] || echo 5 >/proc/sys/kernel/printk

send_to_host() { echo "$*" >&3; }
send_to_host booted

# Sends a final message, and waits for the host to kill the guest. The stty calls wait until the
# serial ports' output has drained.
end_with() {
  is_uml || { stty -echo <&4; stty -echo </dev/ttyS0; }
  send_to_host "$@"
  while :; do sleep 1000; done
}

# load NUMBER FILE PARAMETER...
load() {
  number=$1
  shift
  echo 4096 >/proc/sys/kernel/tainted # so that Linux does not warn of an out-of-tree module
  insmod "$@" || end_with unloadable "$number"
}

# unload NAME. This runs the driver's remove function, and shows its leaks.
unload() {
  [ -e /rc1000/stopped ] || [ ! -d "/sys/module/$1" ] || rmmod "$1" 2>/dev/null
}

# send_sections NUMBER, for the module that was loaded last.
send_sections() {
  read -r name _ </proc/modules
  grep -sH . "/sys/module/$name/sections"/.[a-z]* | while IFS=: read -r section address; do
    send_to_host section "$1" "${section##*/}" "$address"
  done
}

# write_to_disk FILE... A serial port would be too slow.
write_to_disk() {
  if is_uml; then
    cat "$@" >/dev/simulator-disk
    return
  fi
  for _ in 1 2 3 4 5; do [ -b /dev/nvme0n1 ] || sleep 1; done
  [ -b /dev/nvme0n1 ] && cat "$@" >/dev/nvme0n1 && sync
}

send_symbols() {
  cat /proc/kallsyms >/rc1000/kallsyms && write_to_disk /rc1000/kallsyms
  rm -f /rc1000/kallsyms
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

# run COMMAND. In QEMU its output goes through a pipe, so that it does not detect a terminal.
run() {
  if is_uml; then
    begin
    sh -c "$1" >&4 3>&- 4>&-
    status=$?
    kill_all_but 1
    return
  fi
  stty raw -echo <&4
  mkfifo /dev/rc1000-output
  cat /dev/rc1000-output >&4 &
  carrier=$!
  begin
  # The host sends a line when the time is up.
  { read -r _ <&3 && : >/rc1000/stopped && kill_all_but "$carrier"; } &
  sh -c "$1" >/dev/rc1000-output 3>&- 4>&-
  status=$?
  # The command's background processes would keep the pipe open.
  kill_all_but "$carrier"
  wait "$carrier"
}

shell() {
  begin
  if is_uml; then
    sh -i +m <&4 >&4 2>&4 3>&-
  else
    setsid -c sh -i <&4 >&4 2>&4 3>&-
  fi
  status=$?
}

# fetch PATH... The files go one after another to the disk.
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
  write_to_disk "$@" || end_with diskless
}

# /rc1000/last is the archive's last file, so it shows whether everything was unpacked. Linux boots
# even if it runs out of memory while unpacking.
grep -q whole /rc1000/last || end_with full
# shellcheck source=/dev/null
. /rc1000/plan
end_with exit "$status"
