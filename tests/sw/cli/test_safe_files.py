"""No command loses, mixes or exposes a file, whatever else is going on."""

import errno
import os
import signal
import stat
import struct
import unittest

from harness import BLUR, CIPHER, DRIVER, PROGRAM, ProgramTest
from readers import Wave, column
from test_files import PASS, enc

ACL = "system.posix_acl_access"
NOBODY = 65534


def acl(owner, nobody, group, mask, other):
    """In the form of <linux/posix_acl_xattr.h>."""
    tags = ((1, owner, -1), (2, nobody, NOBODY), (4, group, -1), (16, mask, -1), (32, other, -1))
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *tag) for tag in tags)


class SharedRecordings(ProgramTest):
    def start_job(self, *options):
        process = self.start(PROGRAM, "run", "--in=-", *CIPHER, "--fidelity=fast", *options)
        process.stdin.write(bytes(2**20))  # more than a pipe holds, so the job has begun to read
        process.stdin.flush()
        return process

    def test_a_second_run_cannot_record_in_the_same_file(self):
        (self.folder / "link.db").symlink_to("run.db")
        narrow = "--wave-scope=lane0"
        first = self.start_job("--trace=run.db", "--wave=run.vcd", narrow)
        for option in ("--trace=run.db", "--trace=link.db", "--wave=run.vcd"):
            self.assert_one_line(
                self.rc1000("run", "--size=16", option), 2, "another run is writing"
            )
        self.assertIn(b"another run is writing", self.driver(env={"RC1000_TRACE": "run.db"}).stderr)
        self.assertEqual(first.communicate()[1], b"")
        self.assertEqual(self.json("trace", "summary", "run.db")["devices"][0]["bytes"], 2**20)
        self.succeed("run", "--size=16", "--trace=link.db")
        self.assertEqual(self.json("trace", "summary", "run.db")["devices"][0]["bytes"], 16)

    def test_a_recording_that_is_deleted_or_replaced_fails_the_run(self):
        for name, options in (
            ("run.db", ["--trace=run.db"]),
            ("run.vcd", ["--wave=run.vcd", "--wave-scope=lane0"]),
            ("run.fst", ["--wave=run.fst", "--wave-window=1us+1us"]),  # which is finished by then
        ):
            process = self.start_job("--out=out", *options)
            (self.folder / name).unlink()
            self.write(name, b"mine")
            self.assertIn(
                f"{name} was deleted, moved or replaced", process.communicate()[1].decode()
            )
            self.assertEqual((process.returncode, self.read(name)), (1, b"mine"))
            self.assertNotIn("out", self.files())

    def test_a_rejected_run_leaves_the_old_recordings_and_makes_no_new_ones(self):
        old = {"run.db": b"trace", "run.db-journal": b"journal", "run.fst": b"waveform"}
        for files in ({}, old):
            for name, data in files.items():
                self.write(name, data)
            for arguments in (
                ("run", "--device=gpu", "--set=gpu.opencl_device=none"),
                ("compare", "--fidelity=fast", "--set=gpu.chunk=1GiB", "--set=gpu.memory=1MiB"),
                ("run", "--wave-scope=nothing"),
                ("bench", "--clocks=1MHz,1GHz"),
                ("encrypt", "--pass=pass:x", "--in=/dev/null", "--out=/dev/null"),
            ):
                result = self.rc1000(*arguments, "--trace=run.db", "--wave=run.fst")
                self.assertEqual(result.returncode, 2, result.stderr)
                self.assertEqual({name: self.read(name) for name in self.files()}, files)

    def test_run_that_fails_to_open_device_keeps_trace(self):
        self.write("run.db", b"old")
        result = self.rc1000("run", f"--design={BLUR}", "--trace=run.db")
        self.assertEqual((result.returncode, self.files()), (1, ["run.db"]))
        self.assertEqual(self.json("trace", "summary", "run.db")["state"], "failed")


class StandardStreams(ProgramTest):
    def test_closed_standard_descriptor_is_not_reused_for_output_file(self):
        self.write("plain", b"text")
        self.shell(f"rc1000 encrypt {' '.join(PASS)} <plain >secret 2>&-")
        self.assertEqual(enc(self.read("secret"), "-d"), b"text")
        faulty = "--set fault.slow_grant=1"  # which gives a warning
        self.shell(f"rc1000 encrypt {' '.join(PASS)} {faulty} --in plain --out plain 2>&-")
        self.assertEqual(enc(self.read("plain"), "-d"), b"text")
        self.shell(f'RC1000_WAVE=run.fst "{DRIVER}" bad-dma <&- >&- 2>&- || true')
        self.assertNotIn(b"rc1000: error", self.read("run.fst"))
        self.assertTrue(Wave(self.folder / "run.fst").times("pci.phase", 1))

    def test_closed_input_or_output_is_still_an_error(self):
        for closed in ("<&- >out", "</dev/null >&-"):
            script = f"rc1000 encrypt {' '.join(PASS)} 2>errors {closed} || echo failed"
            self.assertEqual(self.shell(script), "failed\n")
            self.assertIn(b"Bad file descriptor", self.read("errors"))

    def test_a_closed_pipe_ends_a_command_silently_unless_it_has_a_file_to_commit(self):
        self.succeed("run", "--size=64", "--trace=run.db")
        reader, writer = os.pipe()
        os.close(reader)
        self.addCleanup(os.close, writer)
        for arguments, status in (
            ("config", -signal.SIGPIPE),
            ("trace list run.db", -signal.SIGPIPE),
            ("trace export run.db", -signal.SIGPIPE),
            ("run --size 64 --out -", -signal.SIGPIPE),
            ("run --size 64 --out out", 0),
        ):
            result = self.rc1000(*arguments.split(), stdout=writer)
            self.assertEqual((result.returncode, result.stderr), (status, b""), arguments)
        self.assertEqual(len(self.read("out")), 64)


class ReplacedFiles(ProgramTest):
    def test_decrypt_backs_up_replaced_encrypted_files(self):
        first, second = enc(b"the only copy"), enc(b"another")
        self.write("file", first)
        result = self.succeed("decrypt", "--in=file", "--out=file", "--pass=pass:wrong")
        self.assertIn(b"the previous file is kept as file.bak,", result.stderr)
        self.write("file", second)
        self.shell(f"cat file | rc1000 decrypt {' '.join(PASS)} --out file")
        self.succeed("decrypt", "--in=file.bak", "--out=file", *PASS)  # which is not encrypted now
        self.assertEqual(
            {name: self.read(name) for name in self.files()},
            {"file": b"the only copy", "file.bak": first, "file.2.bak": second},
        )

    def test_image_backs_up_replaced_encrypted_files(self):
        self.shell("ppmmake red 9 9 > red.ppm")
        for cipher in (PASS, CIPHER):
            self.succeed("image", "--in=red.ppm", "--out=secret.png", *cipher)
            secret = self.read("secret.png")
            self.succeed("image", "--decrypt", "--in=secret.png", "--out=secret.png", *cipher)
            self.assertEqual(self.read("secret.png.bak"), secret)
            (self.folder / "secret.png.bak").unlink()

    def test_concurrently_modified_output_is_not_replaced(self):
        self.write("log", b"old\n")
        os.mkfifo(self.folder / "word")
        process = self.start(PROGRAM, "encrypt", "--in=log", "--out=log", "--pass=file:word")
        with (self.folder / "word").open("w") as word:  # which it opens after its files
            with (self.folder / "log").open("a") as log:
                log.write("new\n")
            word.write("sesame\n")
        self.assertIn(b"another program has written to log", process.communicate()[1])
        self.assertEqual((process.returncode, self.read("log")), (1, b"old\nnew\n"))
        self.assertEqual(self.files(), ["log", "word"])

    def set_acl(self, path, name, value):
        try:
            os.setxattr(path, name, value)
        except OSError as error:
            if error.errno != errno.ENOTSUP:
                raise
            self.skipTest("this file system has no ACLs")

    def test_an_acl_is_kept_and_none_is_inherited(self):
        private = acl(owner=6, nobody=4, group=0, mask=4, other=0)
        for option in ("--out", "--trace"):
            for name in ("with", "without"):
                self.write(name, b"")
            self.set_acl(self.folder / "with", ACL, private)
            (self.folder / "without").chmod(0o640)
            self.set_acl(self.folder, "system.posix_acl_default", acl(7, 7, 7, 7, 7))
            for name in ("with", "without"):
                self.succeed("run", "--size=16", option, name)
                self.assertEqual(stat.S_IMODE((self.folder / name).stat().st_mode), 0o640)
            self.assertEqual(os.getxattr(self.folder / "with", ACL), private)
            self.assertNotIn(ACL, os.listxattr(self.folder / "without"))

    @unittest.skipUnless(os.geteuid() == 0, "it needs a group that the user is not in")
    def test_group_permissions_are_dropped_when_group_cannot_be_kept(self):
        self.write("out", b"")
        os.chown(self.folder / "out", 0, NOBODY)
        (self.folder / "out").chmod(0o660)
        self.shell("setpriv --bounding-set -chown --inh-caps -chown rc1000 run --size 16 --out out")
        status = (self.folder / "out").stat()
        self.assertEqual((status.st_gid, stat.S_IMODE(status.st_mode)), (0, 0o600))


class SideFiles(ProgramTest):
    def test_generated_side_file_is_replaced_only_if_unedited(self):
        self.succeed("run", "--size=16", "--trace=k.db")
        for command, name in (
            ("sweep --vary seed=1..2 --size 16 --jobs 1 --out index.csv", "index.html"),
            ("trace report k.db", "k.html"),
            ("run --size 16 --wave w.fst --wave-scope pci", "w.gtkw"),
        ):
            second = name.replace(".", ".2.")
            for _ in range(2):
                self.assertIn(f" {name}\n", self.shell(f"rc1000 {command}"))
            for edited in (self.read(name).replace(b"e", b"E", 1), b"mine"):
                self.write(name, edited)
                self.assertIn(f" {second}\n", self.shell(f"rc1000 {command}"))
                self.assertEqual(self.read(name), edited)
            self.assertIn(second, self.files())

    def test_edited_waveform_state_names_are_kept(self):
        job = ("run", "--size=16", "--wave=w.fst", "--wave-scope=bank0")
        self.succeed(*job)
        self.write("w.states/bank_owner.txt", b"0 free\n")
        self.succeed(*job)
        self.assertEqual(self.read("w.states/bank_owner.txt"), b"0 free\n")

    def test_a_second_machine_does_not_record_over_a_file_that_is_not_a_recording(self):
        both = {"RC1000_TRACE": "run.db", "RC1000_WAVE": "run.fst"}
        for _ in range(2):
            self.assertEqual(self.driver("reopen", env=both).returncode, 0)
        self.shell("rm run.2.db; sqlite3 run.2.db 'CREATE TABLE mine (a)'")
        self.assert_one_line(
            self.driver("reopen", env=both), 1, "run.2.db, which is not a recording"
        )
        self.assertEqual(
            column(self.folder / "run.2.db", "SELECT name FROM sqlite_schema"), ["mine"]
        )


class AmbiguousInput(ProgramTest):
    def test_standard_output_may_not_overwrite_the_input(self):
        self.write("data", b"plain text")
        for source in (("--in=data",), ()):
            with open(self.folder / "data", "r+b") as out, open(self.folder / "data", "rb") as data:
                result = self.rc1000("encrypt", *source, "--pass=pass:x", stdin=data, stdout=out)
            self.assert_one_line(result, 2, "standard output is the input file")
            self.assertEqual(self.read("data"), b"plain text")

    def test_an_empty_password_file_is_rejected_for_decryption_too(self):
        self.write("data", b"Salted__" + bytes(24))
        self.write("password", b"")
        result = self.rc1000("decrypt", "--in=data", "--out=out", "--pass=file:password")
        self.assert_one_line(result, 2, "is empty; if the password really is empty")
        self.assertNotIn("out", self.files())

    def test_image_report_is_readable_only_by_owner(self):
        self.write("in.pgm", b"P5 1 1 255 x")
        self.succeed("image", "--in=in.pgm", "--out=out.png", "--report=page.html", "--pass=pass:x")
        self.assertEqual((self.folder / "page.html").stat().st_mode & 0o777, 0o600)
