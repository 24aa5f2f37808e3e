"""The kernel module and `rc1000 qemu`, in a real guest."""

import errno
import gzip
import os
import pty
import random
import re
import shutil
import signal
import subprocess
import termios
import time
import unittest
from pathlib import Path

from harness import BUILD, IV, KEY, PROGRAM, ROOT, ProgramTest, blocks_of, openssl, slow
from readers import Wave, column

GUEST = BUILD / "guest"
DRIVER = (f"--module={GUEST}/rc1000.ko", f"--file={GUEST}/rc1000-crypt")
NO_SELF_TESTS = "--append=cryptomgr.notests=1"
CRYPT = f"rc1000-crypt {KEY} {IV}"
CARD = "/sys/bus/pci/devices/0000:00:04.0"
SELF_TEST = "grep -A4 ctr-aes-rc1000 /proc/crypto | grep -c 'selftest *: passed'"
TAINT = "cat /proc/sys/kernel/tainted"
ONLY_OUT_OF_TREE_AND_UNSIGNED = str(1 << 12 | 1 << 13)  # no warning and no oops
MINIMAL_MODULE = b'#include <linux/module.h>\n#include <rc1000/card.h>\nMODULE_LICENSE("GPL");\n'


def setUpModule():
    if not (GUEST / "rc1000.ko").exists() or not shutil.which("qemu-system-x86_64"):
        raise unittest.SkipTest("there is no guest; `./dev linux-demo` makes one")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class GuestTest(ProgramTest):
    def guest(self, script, *options):
        self.write("script", script.encode())
        return self.rc1000("qemu", "--timeout=300s", "--file=script", *options, "sh", "script")

    def words(self, script, *options):
        """Runs a script, which stops at its first failure, and returns the words printed."""
        result = self.guest("set -e\n" + script, *options)
        self.assertEqual(result.returncode, 0, result.stderr.decode())
        self.errors = result.stderr.decode()
        return result.stdout.decode().split()

    def job(self, name, size, key=KEY):
        """Writes an input and OpenSSL's output. Returns a command that checks the card on them."""
        data = random.Random(name).randbytes(size)
        (self.folder / "data").mkdir(exist_ok=True)
        self.write(f"data/{name}.in", data)
        self.write(f"data/{name}.out", openssl(data, key))
        return (
            f"rc1000-crypt {key} {IV} <data/{name}.in >{name} && cmp {name} data/{name}.out || exit"
        )

    def start(self, *options, timeout="--timeout=300s", **streams):
        command = [PROGRAM, "qemu", timeout, *options]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        process = self.enterContext(subprocess.Popen(command, cwd=self.folder, **pipes))
        self.addCleanup(process.kill)
        return process


class Driver(GuestTest):
    def test_every_size_and_key_is_correct_alone_concurrently_and_after_a_reload(self):
        sizes = (0, 1, 16, 17, 4096, 4097, 16_385, 100_003, (16 << 20) + 21)
        keys = (KEY, KEY + KEY[:16], KEY + KEY[::-1])
        jobs = [self.job(f"s{n}", n, keys[i % 3]) for i, n in enumerate(sizes)]
        first, second = self.job("a", 1 << 20), self.job("b", 300_001, keys[2])
        script = f"""
            {SELF_TEST}
            awk '/rc1000/ {{ print ($2 > 100) }}' /proc/interrupts
            {"; ".join(jobs)}
            (for i in 1 2 3; do {first}; done) & one=$!
            (for i in 1 2 3 4 5 6; do {second}; done) & two=$!
            wait $one; wait $two
            rmmod rc1000
            [ ! -e /dev/rc1000-0 ]; grep -c rc1000 /proc/crypto /proc/interrupts -h || true
            insmod /modules/rc1000.ko
            {second}; {SELF_TEST}; {TAINT}"""
        words = self.words(script, *DRIVER, "--file=data", "--set=check.all=abort")
        self.assertEqual(words, ["1", "1", "0", "0", "1", ONLY_OUT_OF_TREE_AND_UNSIGNED])

    def test_the_counter_carries_and_a_killed_job_or_an_unbound_card_does_no_harm(self):
        counter = "0123456789abcdeffffffffffffffe00"
        self.write("zeros", bytes(40_000))
        self.shell(f"openssl enc -aes-128-ctr -K {KEY} -iv {counter} -in zeros -out carried")
        script = f"""
            rc1000-crypt {KEY} {counter} <zeros | cmp - carried
            begin_a_long_job() {{
              before=$(grep rc1000 /proc/interrupts)
              {CRYPT} </dev/zero >/dev/null &
              while [ "$before" = "$(grep rc1000 /proc/interrupts)" ]; do :; done
            }}
            begin_a_long_job; kill -9 $!; wait
            {self.job("a", 50_000)}
            begin_a_long_job
            echo 0000:00:04.0 >{CARD}/driver/unbind
            wait $! || echo $?
            echo 0000:00:04.0 >/sys/bus/pci/drivers/rc1000/bind
            {self.job("b", 50_000)}; {TAINT}"""
        files = ("--file=data", "--file=zeros", "--file=carried")
        words = self.words(script, *DRIVER, *files, NO_SELF_TESTS)
        self.assertEqual(words, ["1", ONLY_OUT_OF_TREE_AND_UNSIGNED])
        self.assertIn("/dev/rc1000-0: No such device", self.errors)

    def test_both_interfaces_accept_unaligned_buffers_and_fall_back_to_the_cpu_after_removal(self):
        stream = self.shell(
            f"head -c 10001 /dev/zero | openssl enc -aes-128-ctr "
            f"-K {bytes(range(16)).hex()} -iv {'00' * 16} | od -An -v -tx1"
        )
        buffer = "00" * 4093 + "".join(stream.split()) + "00" * 4093
        modules = [
            f"--module={GUEST}/modules/crypto/{name}.ko" for name in ("af_alg", "algif_skcipher")
        ]
        script = f"""
            guest_calls device
            before=$(grep rc1000 /proc/interrupts)
            guest_calls api
            [ "$before" != "$(grep rc1000 /proc/interrupts)" ]
            {CRYPT} </dev/zero >/dev/null || guest_calls api
            echo 0000:00:04.0 >{CARD}/driver/unbind; guest_calls api
            rmmod rc1000; {TAINT}"""
        removal = ("--set=fault.surprise_removal=100%", "--set=fault.window=200ms..", NO_SELF_TESTS)
        words = self.words(script, *DRIVER, *modules, *removal, f"--file={BUILD}/bin/guest_calls")
        errors = [errno.EFAULT] * 3 + [errno.EINVAL] * 2 + [errno.EFAULT, 0]
        self.assertEqual(list(map(int, words[:11])), [1, 4, 7, *errors, 626])  # blocks
        self.assertTrue(words[11:] == [*[buffer] * 4, ONLY_OUT_OF_TREE_AND_UNSIGNED], self.errors)
        self.assertIn("/dev/rc1000-0: No such device", self.errors)

    def test_settings_a_smaller_design_and_bounce_buffers_apply_and_are_recorded(self):
        settings = ("driver.strategy=overlapped", "fpga.fifo_depth=8", "sram.access_cycles=2")
        options = (
            f"--design={BUILD}/tests/designs/aes_two_lanes.so",
            "--append=swiotlb=force",
            *(f"--set={setting}" for setting in settings),
            *("--trace=run.db", "--wave=run.fst", "--wave-trigger=interrupt"),
        )
        script = f"""
            cd /sys/module/rc1000/parameters; cat overlapped fifo_depth access_cycles; cd /work
            {SELF_TEST}
            {self.job("a", (4 << 20) + 50_001)}
            echo x | rc1000-crypt {KEY * 2} {IV} || echo rejected"""
        words = self.words(script, *DRIVER, "--file=data", *options)
        self.assertEqual(words, ["Y", "8", "2", "1", "rejected"])
        (device,) = self.json("trace", "summary", "run.db")["devices"]
        self.assertEqual((len(device["lanes"]), device["bottleneck"]), (2, "PCI bus"))
        causes = (
            "SELECT DISTINCT c.name FROM transactions AS t JOIN transactions AS c "
            "ON c.id = t.cause WHERE t.kind = 'register' AND t.name = 'DMACSR0'"
        )
        self.assertEqual(set(column(self.folder / "run.db", causes)), {"read8", "write8"})
        self.assertGreater(
            len(Wave(self.folder / "run.fst").changes["node0.board.plx.interrupt"]), 1
        )
        self.succeed("trace", "report", "run.db")

    def test_another_cipher_gets_a_device_node_and_is_not_registered_as_aes(self):
        self.write("in", bytes(range(250)) * 40)
        self.succeed("run", "--design=rc6", "--in=in", "--out=rc6", "--key", KEY, "--iv", IV)
        script = f"{CRYPT} <in | cmp - rc6; grep -c rc1000 /proc/crypto || true"
        options = ("--design=rc6", "--fidelity=pin", "--file=in", "--file=rc6")
        self.assertEqual(self.words(script, *DRIVER, *options), ["0"])


class Faults(GuestTest):
    def test_a_dma_that_keeps_failing_is_an_error_with_no_oops_and_the_next_job_is_right(self):
        # Each fault is injected into the first attempt and its three retries.
        for fault, error in (("master_abort", "Input/output error"), ("dma_stall", "timed out")):
            script = f"echo x | {CRYPT} || echo $?; {self.job('a', 70_000)}; {TAINT}"
            options = (f"--set=fault.{fault}=100%", "--set=fault.limit=4", NO_SELF_TESTS)
            words = self.words(
                script, *DRIVER, "--file=data", *options, "--append=rc1000.timeout_ms=300"
            )
            self.assertEqual(words, ["1", ONLY_OUT_OF_TREE_AND_UNSIGNED])
            self.assertRegex(self.errors, f"rc1000-crypt: /dev/rc1000-0: .*{error}")

    def test_transient_faults_of_every_kind_are_recovered_from(self):
        kinds = ["master_abort", "target_abort", "parity_error", "retry_storm", "dma_stall"]
        kinds += ["lost_interrupt", "late_interrupt", "spurious_interrupt", "slow_grant"]
        faults = [f"--set=fault.{kind}=20%" for kind in kinds]
        options = (
            "--set=fault.limit=3",
            "--set=driver.retries=20",
            "--append=rc1000.timeout_ms=300",
        )
        script = f"{SELF_TEST}; {self.job('a', 1 << 20)}; {TAINT}"
        words = self.words(script, *DRIVER, "--file=data", *faults, *options)
        self.assertEqual(words, ["1", ONLY_OUT_OF_TREE_AND_UNSIGNED])
        self.assertEqual(set(re.findall(r"fault\.(\w+) was injected", self.errors)), set(kinds))

    def test_each_mistake_of_the_broken_module_is_explained_and_fails_the_run(self):
        rules = {
            "none": None,
            "no-master": "dma-without-bus-mastering",
            "virtual-address": "dma-unmapped",
            "no-bank": "bank-not-owned",
            "no-acknowledge": "interrupt-not-acknowledged",
        }
        script = f"""
            for m in {" ".join(rules)}; do
              insmod broken.ko mistake=$m; rmmod broken
            done; echo >out"""
        result = self.guest(script, f"--file={GUEST}/broken.ko", "--fetch=out")
        self.assertEqual((result.returncode, self.files()), (1, ["out", "script"]))
        errors = result.stderr.decode()
        self.assertEqual(re.findall(r"\[([a-z-]+), the guest's", errors), list(rules.values())[1:])
        self.assertIn("call pci_set_master() first", errors)
        self.assertEqual(errors.count("DMA ended in a master abort"), 1)

    def test_a_rule_that_aborts_stops_the_guest_immediately(self):
        result = self.guest("echo late", f"--module={GUEST}/broken.ko", "--set=check.all=abort")
        self.assertEqual((result.returncode, result.stdout), (1, b""))
        self.assertIn(b"because check.dma-without-bus-mastering is abort", result.stderr)


class Command(GuestTest):
    def test_the_guest_has_the_card_and_no_network_and_returns_its_exit_status(self):
        script = f"cd {CARD}; cat vendor device; stat -c %s resource?; ls /sys/class/net; exit 7"
        result = self.guest(script)
        expected = f"0x10b5 0x9080 256 {8 << 20} 4096 lo"
        self.assertEqual((result.returncode, result.stdout.decode().split()), (7, expected.split()))

    def test_the_exit_status_survives_a_full_disk_a_background_process_and_a_busybox_name(self):
        self.write(
            "test",
            b"#!/bin/sh\nsleep 999 & cat /sys/module/broken/parameters/mistake; "
            b"cat /dev/zero >full; exit 7",
        )
        (self.folder / "test").chmod(0o755)
        module = (f"--module={GUEST}/broken.ko", '--append=broken.mistake="a b"')
        result = self.rc1000(
            "qemu", "--timeout=200s", "--memory=256MiB", *module, "--file=test", "test"
        )
        self.assertEqual((result.returncode, result.stdout), (7, b"a b\n"))

    @slow
    def test_a_reader_that_stalls_loses_no_byte_and_does_not_delay_the_timeout(self):
        process = self.start("--run", "echo; head -c 66000 /dev/zero")
        os.read(process.stdout.fileno(), 1)
        time.sleep(2)
        self.assertEqual((process.communicate()[0], process.returncode), (bytes(66_000), 0))
        process = self.start("yes", timeout="--timeout=15s")
        self.assertEqual(os.read(process.stdout.fileno(), 1), b"y")
        self.assertEqual(process.wait(60), 1)
        self.assertIn(b"--timeout", process.stderr.read())

    def test_arguments_files_and_output_are_passed_unchanged_with_a_custom_initramfs(self):
        self.write("root.gz", gzip.compress((GUEST / "initramfs.cpio").read_bytes()))
        name, data = "-it's $(a) b,é", bytes(range(256)) * 300
        self.write(name, data)
        (self.folder / "back").mkdir()
        script = 'cat "./$1"; echo "$1" >&2; printf 1 >./-; : >empty'
        fetches = [f"--fetch=back/{each}" for each in ("-", "empty", name)]
        result = self.succeed(
            "qemu",
            "--initramfs=root.gz",
            f"--kernel={GUEST}/vmlinuz",
            "--memory=256MiB",
            f"--file=./{name}",
            *fetches,
            "--",
            "sh",
            "-c",
            script,
            "sh",
            name,
        )
        self.assertEqual((result.stdout, result.stderr.decode()), (data, name + "\n"))
        self.assertEqual([self.read(f"back/{n}") for n in ("-", "empty", name)], [b"1", b"", data])

    def test_files_are_fetched_after_a_failure_even_if_one_is_missing(self):
        self.write("data", b"old")
        fetches = ("--file=data", "--fetch=none", "--fetch=log", "--fetch=data")
        result = self.guest("echo why >log; printf half >data; exit 3", *fetches)
        self.assertEqual(result.returncode, 3)
        self.assertIn(b"no file /work/none", result.stderr)
        self.assertEqual(
            list(map(self.read, ("log", "data", "data.bak"))), [b"why\n", b"half", b"old"]
        )

    @slow
    def test_files_are_fetched_after_a_timeout(self):
        result = self.rc1000(
            "qemu", "--timeout=30s", "--fetch=log", "--run=echo stuck >log; sleep 999"
        )
        self.assert_failure(result, "--timeout")
        self.assertEqual(self.read("log"), b"stuck\n")

    def test_a_guest_that_does_not_finish_is_an_error_that_gives_the_cause(self):
        self.write("text.ko", b"text")
        self.write("zeros", bytes(150 << 20))
        self.shell(
            f"(cat {GUEST}/initramfs.cpio; "
            f"echo zeros | {GUEST}/root/bin/busybox cpio -o -H newc) | gzip -1 >root.gz"
        )
        for script, options, text in (
            ("echo c >/proc/sysrq-trigger", (), "has panicked or been shut down before"),
            ("true", ("--module=text.ko",), "cannot load text.ko"),
            ("true", ("--initramfs=root.gz", "--memory=256MiB"), "raise --memory"),
            ("true", ("--fetch=none",), "no file /work/none"),
            ("true", ("--kernel=text.ko",), "QEMU has failed with status 1"),
        ):
            self.assert_failure(self.guest(script, *options), text)
        self.assert_failure(self.rc1000("qemu", "--timeout=1s", "sleep", "99"), "--timeout")

    def test_when_either_process_dies_the_other_ends_with_a_message(self):
        for target, number, status, text in (
            ("qemu", signal.SIGKILL, 1, "QEMU has died of signal 9"),
            (
                "rc1000",
                signal.SIGKILL,
                -signal.SIGKILL,
                "the simulator has died, so QEMU is stopped",
            ),
            ("rc1000", signal.SIGTERM, -signal.SIGTERM, "rc1000: interrupted"),
        ):
            script = f"echo; {CRYPT} </dev/zero >out"
            process = self.start(
                *DRIVER, NO_SELF_TESTS, "--trace=run.db", "--fetch=out", "--run", script
            )
            process.stdout.readline()
            listed = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text()
            children = [int(child) for child in listed.split()]
            os.kill(children[0] if target == "qemu" else process.pid, number)
            # QEMU inherits the pipe, so EOF means that both processes have exited.
            errors = process.communicate(timeout=60)[1].decode()
            self.assertEqual(process.returncode, status)
            self.assertIn(text, errors)
            for _ in range(500):
                time.sleep(0.01 * any(map(is_running, children)))
            self.assertFalse(any(map(is_running, children)))
            self.assertNotIn("out", self.files())
        self.assertIn(b"was interrupted", self.succeed("trace", "summary", "run.db").stdout)

    def test_the_guest_shell_receives_ctrl_c_and_the_terminal_modes_are_restored(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        modes = termios.tcgetattr(theirs)
        process = self.start(stdin=theirs)
        for awaited, keys in (
            (b"# ", b"sh -c 'echo $((6 * 7)); sleep 999'\r"),
            (b"42\r", b"\x03"),
            (b"# ", b"exit 5\r"),
        ):
            seen = b""
            while awaited not in seen:
                more = process.stdout.read1()
                self.assertTrue(more, seen)
                seen += more
            os.write(ours, keys)
        self.assertEqual((process.wait(60), termios.tcgetattr(theirs)), (5, modes))
        self.assertIn(b"42", self.succeed("qemu", input=b"echo $((6 * 7))").stdout)

    def test_gdb_has_the_modules_line_numbers_and_stops_at_a_diagnostic(self):
        rebind = (
            "echo no-master >/sys/module/broken/parameters/mistake; "
            "cd /sys/bus/pci/drivers/broken; echo 0000:00:04.0 >unbind; echo 0000:00:04.0 >bind"
        )
        process = self.start(
            f"--module={GUEST}/broken.ko",
            "--append=broken.mistake=none",
            "--gdb=a,b.gdb",
            "--run",
            rebind,
        )
        self.assertTrue(any(b"gdb -x a,b.gdb" in line for line in process.stderr))
        steps = "-ex 'break broken_probe' -ex continue -ex continue -ex backtrace -ex detach"
        text = self.shell(f"timeout 100 gdb -batch -nx -x a,b.gdb {steps}")
        self.assertRegex(
            text, r"(?s)Breakpoint 1, broken_probe .*SIGINT.*broken_copy .*broken.c:\d+"
        )
        self.assertEqual((process.wait(60), self.files()), (1, ["a,b.gdb"]))

    def test_the_commands_in_linux_md_print_the_documented_output(self):
        (self.folder / "build").symlink_to(BUILD)
        self.follow((ROOT / "docs/linux.md").read_text())
        self.run_examples_in_help("qemu")

    def test_the_documented_commands_build_a_module_and_attach_gdb(self):
        build, debug = blocks_of("docs/linux.md")[1], blocks_of("docs/linux.md")[2]
        (self.folder / "sw").symlink_to(ROOT / "sw")
        guest = self.folder / "build/guest"
        guest.mkdir(parents=True)
        for part in GUEST.iterdir():
            if part.suffix != ".ko" and part.name != "objects":
                (guest / part.name).symlink_to(part)
        (self.folder / "my-driver").mkdir()
        self.write("my-driver/Kbuild", b"obj-m := mine.o\n")
        self.write("my-driver/mine.c", MINIMAL_MODULE)
        self.shell(build)
        self.assertIn(b"mine", self.succeed("qemu", f"--module={guest}/mine.ko", "lsmod").stdout)

        (guest / "rc1000.ko").symlink_to(GUEST / "rc1000.ko")
        boot, attach = debug.splitlines()
        text = self.shell(
            f"""echo 'echo data | ./{CRYPT} | wc -c' | {boot} --timeout=300s >out &
            until [ -e my.gdb ]; do sleep 0.1; kill -0 $!; done
            {attach} -batch -nx -ex detach
            wait $! && cat out"""
        )
        self.assertRegex(text, r"(?s)Breakpoint 1, rc1000_run .*\b5\b")
