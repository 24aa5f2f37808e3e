"""The kernel module and `rc1000 qemu`, in a real guest."""

import errno
import gzip
import os
import pty
import re
import signal
import termios
import time
from pathlib import Path

from guest_cases import CheckedModules, ShippedModule
from guests import (
    BROKEN,
    CARD,
    CRYPT,
    DRIVER,
    GUEST,
    NO_SELF_TESTS,
    SELF_TEST,
    TAINT,
    GuestTest,
    set_up_guest,
)
from harness import BUILD, IV, KEY, ROOT, blocks_of, slow
from readers import Wave, column

MINIMAL_MODULE = b'#include <linux/module.h>\n#include <rc1000/card.h>\nMODULE_LICENSE("GPL");\n'


def setUpModule():
    set_up_guest("qemu")


def is_running(process):
    try:
        return Path(f"/proc/{process}/stat").read_text().rsplit(")", 1)[1].split()[0] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


class Driver(ShippedModule, GuestTest):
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
        self.assertTrue(words[11:] == [*[buffer] * 4, "0"], self.errors)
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


class Checker(CheckedModules, GuestTest):
    def test_a_prebuilt_module_runs_with_a_note_and_has_the_cards_rules(self):
        script = "rmmod broken; insmod /modules/broken.ko mistake=after-unmap"
        result = self.guest(script, f"--module={GUEST}/broken.ko")
        errors = result.stderr.decode()
        self.assertIn("broken.ko is prebuilt, so its accesses have no source lines", errors)
        self.assertEqual(
            (result.returncode, re.findall(r"\[([a-z-]+), (.*)\]", errors)),
            (1, [("dma-without-bus-mastering", "the guest's write to DMACSR0")]),
        )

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

    @slow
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

    @slow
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

    def test_gdb_has_lines_and_names_reads_without_effect_and_stops_at_a_diagnostic(self):
        rebind = (
            "echo no-master >/sys/module/broken/parameters/mistake; "
            "cd /sys/bus/pci/drivers/broken; echo 0000:00:04.0 >unbind; echo 0000:00:04.0 >bind"
        )
        process = self.start(
            f"--module={BROKEN}",
            "--append=broken.mistake=none",
            "--trace=run.db",
            "--gdb=a,b.gdb",
            "--run",
            rebind,
        )
        self.assertTrue(any(b"gdb -x a,b.gdb" in line for line in process.stderr))
        # No register is at the second offset, so a read by the guest would be a violation.
        steps = (
            "-ex 'break broken_copy' -ex continue -ex 'x/wx card->board' "
            "-ex 'x/wx card->board + 0xff0' -ex rc1000-dump -ex delete -ex continue "
            "-ex backtrace -ex detach"
        )
        text = self.shell(f"timeout 100 gdb -batch -nx -x a,b.gdb {steps}")
        self.assertRegex(
            text,
            r"(?s)Breakpoint 1, broken_copy .*:\s0x4b314352\n.*bank 0 is the host's.*"
            r"SIGINT.*broken_copy .*broken.c:\d+.* in local_pci_probe \(\)",
        )
        errors = process.stderr.read().decode()
        self.assertEqual(re.findall(r"\[([a-z-]+), ", errors), ["dma-without-bus-mastering"])
        self.assertEqual((process.wait(60), self.files()), (1, ["a,b.gdb", "run.db"]))
        query = "SELECT count(*) FROM transactions WHERE kind = 'register' AND name = 'ID'"
        self.assertEqual(column(self.folder / "run.db", query), [0])

    def test_the_commands_in_linux_md_print_the_documented_output(self):
        (self.folder / "build").symlink_to(BUILD)
        (self.folder / "drivers").symlink_to(ROOT / "drivers")
        page = (ROOT / "docs/linux.md").read_text()
        self.follow(re.sub(r"(?s)```console\n\$ rc1000 (uml|stress).*?```", "", page))
        self.run_examples_in_help("qemu")

    @slow
    def test_the_documented_commands_build_a_module_and_attach_gdb(self):
        build, debug = blocks_of("docs/linux.md")[2], blocks_of("docs/linux.md")[3]
        for name in ("sw", "drivers"):
            (self.folder / name).symlink_to(ROOT / name)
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

        boot, attach = debug.splitlines()
        text = self.shell(
            f"""echo 'echo data | ./{CRYPT} | wc -c' | {boot} --timeout=300s >out &
            until [ -e my.gdb ]; do sleep 0.1; kill -0 $!; done
            {attach} -batch -nx -ex detach
            wait $! && cat out"""
        )
        self.assertRegex(text, r"(?s)Breakpoint 1, rc1000_run .*\b5\b")
