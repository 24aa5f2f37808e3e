"""Tests of `rc1000 qemu` that need no guest: input validation and the proxy protocol."""

import os
import sys

from harness import KEY, ROOT, slow
from test_secrets import SecretsTest


class WithMockQemu(SecretsTest):
    def setUp(self):
        super().setUp()
        script = f'#!/bin/sh\nexec "{sys.executable}" "{ROOT}/tests/sw/support/mock_qemu.py" "$@"\n'
        self.write("qemu", script.encode())
        (self.folder / "qemu").chmod(0o755)
        self.write("kernel", b"")
        self.write("root", b"")

    def qemu(self, *arguments, guest="wide_write", version="7.2.22", run="true"):
        machine = ("--qemu=./qemu", "--kernel=kernel", "--initramfs=root", f"--run={run}")
        variables = {"MOCK_GUEST": guest, "MOCK_VERSION": version, "MOCK_KEY": KEY}
        return self.rc1000("qemu", *machine, *arguments, env=variables, timeout=60)

    def test_a_wide_access_is_two_words_the_lower_first(self):
        result = self.qemu()
        self.assertEqual((result.returncode, result.stdout, result.stderr), (0, b"5678", b""))

    def test_dma_crosses_ranges_and_aborts_in_a_range_that_has_been_removed(self):
        result = self.qemu(guest="ranges")
        self.assertEqual(result.stdout, b"aaabbbbb")
        self.assert_one_violation(result, 1, "master abort: its read of 8 bytes at bus address")
        self.assertIn(b"0x00005000 lies outside the guest's RAM", result.stderr)

    def test_a_protocol_error_or_a_crash_is_reported(self):
        for guest, text in (
            ("odd_width", "an access of 3 bytes"),
            ("long_payload", "command 5 with 500 bytes"),
            ("new_command", "command 99 with 0 bytes"),
            ("crash", "QEMU has failed with status 3"),
        ):
            self.assert_one_line(self.qemu(guest=guest), 1, text)

    def test_a_key_in_the_command_and_on_the_control_port_is_redacted(self):
        result = self.qemu("--trace=run.db", "--wave=run.fst", guest="load_key", run=f"crypt {KEY}")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assert_absent(bytes.fromhex(KEY))
        self.assertEqual(self.control_bytes()[1], b"\x10\x01")
        self.assertIn(b"--run 'crypt REDACTED'", self.read("run.txt"))
        self.assertEqual(self.mode("run.fst"), 0o600)

    @slow
    def test_a_program_that_never_connects_times_out(self):
        self.assert_one_line(self.qemu(guest="stay_silent"), 1, "has not connected")

    def test_a_version_is_rejected_if_it_is_known_not_to_work(self):
        self.assertEqual(self.qemu(version="10.0.2").stderr, b"")
        self.assert_one_line(self.qemu(version="5.2.0"), 2, "QEMU 5.2 does not work")
        self.assert_one_line(self.qemu(version="8.2.2"), 0, "warning: QEMU 8.2 is untested")
        self.assert_one_line(self.qemu(version="x"), 2, "does not answer as QEMU")
        (self.folder / "qemu").unlink()
        self.assert_one_line(self.qemu(), 2, "qemu-system-x86")

    def test_bad_input_is_reported_and_changes_no_file(self):
        os.mkfifo(self.folder / "pipe")
        with (self.folder / "large").open("wb") as file:
            file.truncate(1 << 40)
        files = self.files()
        for arguments, text in (
            ("--module=none.ko", "--module none.ko cannot be read"),
            ("--module=pipe", "is not a regular file"),
            ("--module=.", "is a folder with no Kbuild"),
            ("--file=none", "none cannot be read"),
            ("--file=pipe", "neither a file nor a folder"),
            ("--file=large", "a fifth of --memory"),
            ("--file=root --file=./root", "both be called root"),
            ("--file=/", "has no name"),
            ("--fetch=no/folder", "no/folder"),
            ("--fetch=kernel", "--kernel and --fetch both name"),
            ("--file=qemu --trace=qemu", "--file and --trace both name"),
            ("--memory=1MiB", "outside 256MiB to 64GiB"),
            ("--timeout=5", "unit"),
            ("--append=" + "x" * 2000, "limit of 1500"),
            ('--append=a="b', "never closed"),
            ("--gdb=" + "x" * 120, "too long"),
            ("--set=cluster.nodes=2", "a guest is one node"),
            ("--design=none", "none"),
            ("stray", "follows the command of --run"),
        ):
            self.assert_one_line(self.qemu(*arguments.split()), 2, text)
        self.assertEqual(self.files(), files)
