"""The base class for tests in a Linux guest, and what the tests of both guests share."""

import os
import random
import shutil
import subprocess
import tempfile
import unittest

from harness import BUILD, IV, KEY, PROGRAM, ROOT, ProgramTest, openssl

GUEST = BUILD / "guest"
SHIPPED = ROOT / "drivers/linux"
BROKEN = SHIPPED / "broken"
DRIVER = (f"--module={SHIPPED}", f"--file={GUEST}/rc1000-crypt")
NO_SELF_TESTS = "--append=cryptomgr.notests=1"
SELF_TESTS = "--append=cryptomgr.notests=0"
CRYPT = f"rc1000-crypt {KEY} {IV}"
CARD = "/sys/bus/pci/devices/0000:00:04.0"
SELF_TEST = "grep -A4 ctr-aes-rc1000 /proc/crypto | grep -c 'selftest *: passed'"
# Prints 0 unless there was a warning or an oops. Bits 12 and 13 are for out-of-tree and unsigned.
TAINT = "echo $(($(cat /proc/sys/kernel/tainted) & ~(3 << 12)))"


def set_up_guest(command):
    """Skips the module if that guest has not been made, and gives its tests one cache."""
    if command == "uml" and not (BUILD / "uml/linux").exists():
        raise unittest.SkipTest("there is no guest; `./dev uml` makes one")
    if command == "qemu" and not (
        (GUEST / "rc1000.ko").exists() and shutil.which("qemu-system-x86_64")
    ):
        raise unittest.SkipTest("there is no guest; `./dev linux-demo` makes one")
    os.environ["XDG_CACHE_HOME"] = unittest.enterModuleContext(tempfile.TemporaryDirectory())


class GuestTest(ProgramTest):
    command = "qemu"

    def guest(self, script, *options):
        self.write("script", script.encode())
        return self.rc1000(
            self.command, "--timeout=300s", "--file=script", *options, "sh", "script"
        )

    def words(self, script, *options):
        """Runs a script, which stops at its first failure, and returns the words printed."""
        result = self.guest("set -e\n" + script, *options)
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        self.errors = result.stderr.decode()
        return result.stdout.decode().split()

    def job(self, name, size, key=KEY, device=""):
        """Writes an input and OpenSSL's output. Returns a command that checks the card on them."""
        data = random.Random(name).randbytes(size)
        (self.folder / "data").mkdir(exist_ok=True)
        self.write(f"data/{name}.in", data)
        self.write(f"data/{name}.out", openssl(data, key))
        crypt = f"rc1000-crypt {key} {IV} {device}"
        return f"{crypt} <data/{name}.in >{name} && cmp {name} data/{name}.out || exit"

    def start(self, *options, timeout="--timeout=300s", **streams):
        command = [PROGRAM, self.command, timeout, *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        process = self.enterContext(subprocess.Popen(command, cwd=self.folder, **pipes))
        self.addCleanup(process.kill)
        return process
