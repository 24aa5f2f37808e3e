"""A user's key is in no trace, in nothing made from one, and in no file that others can read."""

import os
import stat
import subprocess
import sys
from pathlib import Path

from harness import CIPHER, IV, KEY, PROGRAM, PYTHON_PACKAGE, ProgramTest
from readers import column

PASS = "--pass=pass:sesame"
PLAIN = b"sixteen bytes ok"
FASTAES = f"""import rc1000
with rc1000.Machine(trace="run.db", wave="run.fst") as machine:
    rc1000.FastAES(machine).crypt({PLAIN}, bytes.fromhex("{KEY}"), bytes.fromhex("{IV}"))
"""


class SecretsTest(ProgramTest):
    def mode(self, name):
        return stat.S_IMODE((self.folder / name).stat().st_mode)

    def control_bytes(self):
        """The values of the host's writes, and of the card's register accesses, as far as known."""
        return [
            bytes(value & 0xFF for value in column(self.folder / "run.db", query))
            for query in (
                "SELECT value FROM transactions WHERE kind = 'call' AND name LIKE '%write%' "
                "AND value IS NOT NULL ORDER BY id",
                "SELECT value FROM transactions WHERE name = 'CONTROL' AND value IS NOT NULL",
                "SELECT details ->> '$.fields.DATA' AS data FROM transactions "
                "WHERE name = 'CONTROL' AND data IS NOT NULL",
            )
        ]

    def assert_absent(self, *secrets, also=b""):
        self.shell("rc1000 trace report run.db; rc1000 trace export run.db --out run.json")
        self.shell("rc1000 trace export run.db --out run.csv; rc1000 trace summary run.db >run.txt")
        texts = also + b"".join(
            self.read(f"run.{kind}") for kind in ("db", "html", "json", "csv", "txt")
        )
        for secret in secrets:
            for part in (secret[:4], secret[-4:]):
                self.assertNotIn(part.hex().encode(), texts)
                for sent in self.control_bytes():
                    self.assertNotIn(part, sent)


class Secrets(SecretsTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.umask, os.umask(0o022))
        self.write("in", PLAIN)

    def test_derived_key_counter_and_data_are_redacted(self):
        for options in ((), ("--fidelity=pin",), ("--device=gpu,fpga", "--set=cluster.nodes=2")):
            job = ("encrypt", "--in=in", "--out=out", PASS, "--trace=run.db", "--trace-detail")
            self.succeed(*job, *options)
            derived = self.shell("openssl enc -d -aes-128-ctr -pbkdf2 -pass pass:sesame -in out -P")
            key, counter = (bytes.fromhex(line.split("=")[1]) for line in derived.split("\n")[1:3])
            self.assert_absent(key, counter, PLAIN)
            self.assertNotIn(b"sesame", self.read("run.db"))
            self.assertIn(b"--pass REDACTED", self.read("run.txt"))
            self.assertIn(b"# supply the password again", self.read("run.txt"))

    def test_a_given_key_is_redacted_in_the_command_and_the_messages_too(self):
        job = ("run", "--in=in", *CIPHER, "--trace=run.db", "--set=fault.bit_flip=1")
        result = self.rc1000(*job, "--wave=run.fst")
        self.assertRegex(result.stderr, rb"to replay.*--key REDACTED.*# supply the key again")
        self.assert_absent(bytes.fromhex(KEY), also=result.stderr)
        self.assertEqual([self.mode("run.db"), self.mode("run.fst")], [0o644, 0o600])
        query = "SELECT details ->> 'hex' FROM transactions WHERE name = 'LOAD_KEY'"
        self.assertEqual(column(self.folder / "run.db", query), ["10" + "xx" * 16])

    def test_trace_secrets_setting_records_key_in_owner_only_files(self):
        self.write("run.db", b"")
        self.succeed("run", "--in=in", *CIPHER, "--trace=run.db", "--set=trace.secrets=true")
        with self.assertRaises(AssertionError):
            self.assert_absent(bytes.fromhex(KEY))
        for sent in self.control_bytes():
            self.assertIn(bytes.fromhex(KEY), sent)
        self.assertEqual(
            {self.mode(f"run.{kind}") for kind in ("db", "html", "json", "csv")}, {0o600}
        )

    def test_a_running_command_does_not_show_its_secret_in_the_list_of_processes(self):
        for arguments in (("run", "--in=-", *CIPHER), ("encrypt", PASS, "--out=out")):
            process = self.start(PROGRAM, *arguments, "--device=cpu")
            process.stdin.write(bytes(2**20))  # more than a pipe holds, so the job has begun
            shown = Path(f"/proc/{process.pid}/cmdline").read_text()
            self.assertRegex(shown, "--(key|pass)")
            self.assertNotRegex(shown, f"{KEY}|sesame")

    def test_a_seeded_key_is_not_redacted(self):
        self.succeed("run", "--size=16", "--trace=run.db", "--wave=run.fst")
        self.assertNotIn(b"redacted", self.read("run.db"))
        self.assertEqual(self.mode("run.fst"), 0o644)

    def test_waveform_of_password_job_requires_trace_secrets(self):
        job = ("encrypt", "--in=in", "--out=out", PASS, "--wave=run.vcd")
        self.assert_one_line(self.rc1000(*job), 2, "trace.secrets=true")
        self.assertEqual(self.files(), ["in"])
        self.succeed(*job, "--set=trace.secrets=true")
        self.assertEqual(self.mode("run.vcd"), 0o600)

    def test_the_key_that_a_program_gives_to_fastaes_is_redacted(self):
        subprocess.run(
            [sys.executable, "-Bc", FASTAES], cwd=self.folder, env=PYTHON_PACKAGE, check=True
        )
        self.assert_absent(bytes.fromhex(KEY))
        self.assertEqual([self.mode("run.db"), self.mode("run.fst")], [0o644, 0o600])

    def test_sweep_journal_does_not_contain_cipher_key(self):
        job = ("sweep", "--vary=fault.bit_flip=0,1", "--size=16", f"--key={KEY}", "--out=s.csv")
        result = self.rc1000(*job)
        self.assertEqual((result.returncode, self.read("s.csv.partial").count(b"\n")), (1, 2))
        for name in self.files():
            self.assertNotIn(KEY.encode(), self.read(name))
