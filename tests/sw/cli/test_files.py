"""`rc1000 encrypt` and `decrypt`, against the `openssl` program."""

import itertools
import os
import pty
import resource
import signal
import subprocess
import termios

from harness import NOT_AES, PROGRAM, ROT13, ProgramTest

SECRET = "correct-horse"
PASS = ("--pass", f"pass:{SECRET}")


def enc(data, *options, bits=128, password=SECRET):
    command = ["openssl", "enc", f"-aes-{bits}-ctr", "-pbkdf2", "-pass", f"pass:{password}"]
    return subprocess.run([*command, *options], input=data, capture_output=True, check=True).stdout


class Files(ProgramTest):
    def through(self, command, data, *options, **more):
        return self.succeed(command, *options, input=data, **more).stdout

    def test_each_device_reads_what_openssl_writes_and_the_reverse(self):
        devices = ("fpga", "gpu", "cpu", "fpga,gpu,cpu")
        for device, fidelity, size in itertools.product(devices, ("cycle", "fast"), (0, 70001)):
            with self.subTest(device=device, fidelity=fidelity, size=size):
                data = os.urandom(size)
                options = (*PASS, "--device", device, "--fidelity", fidelity)
                self.assertEqual(self.through("decrypt", enc(data), *options), data)
                self.assertEqual(enc(self.through("encrypt", data, *options), "-d"), data)

    def test_other_key_sizes_iterations_and_passwords(self):
        for bits, password in ((192, " "), (256, "p\u00e4ss word:;")):
            options = ("--pass", f"pass:{password}", "--key-bits", str(bits), "--iter", "77")
            secret = enc(b"text", "-iter", "77", bits=bits, password=password)
            self.assertEqual(self.through("decrypt", secret, *options), b"text")
            secret = self.through("encrypt", b"text", *options)
            self.assertEqual(
                enc(secret, "-d", "-iter", "77", bits=bits, password=password), b"text"
            )

    def test_large_file_is_replaced_in_place_and_salts_are_unique(self):
        data = os.urandom(17 * 2**20 + 5)
        job = ("--in", "file", "--out", "file", "--fidelity", "fast", *PASS)
        self.write("file", data)
        self.assertEqual(self.json("encrypt", *job)["bytes"], len(data))
        secret = self.read("file")
        self.assertEqual(enc(secret, "-d"), data)
        shared = self.json("decrypt", *job, "--device", "gpu,fpga")
        self.assertEqual(self.read("file"), data)
        self.assertEqual(sum(device["bytes"] for device in shared["devices"]), len(data))
        self.assertGreater(shared["total_s"], max(d["total_s"] for d in shared["devices"]))
        self.assertNotEqual(self.through("encrypt", b"", *PASS), secret[:16])

    def test_wrong_password_produces_noise_and_warning(self):
        result = self.succeed("decrypt", "--pass", "pass:wrong", input=enc(b"sixteen bytes ok"))
        self.assertEqual(len(result.stdout), 16)
        self.assertNotEqual(result.stdout, b"sixteen bytes ok")
        self.assertIn(b"cannot detect a wrong password", result.stderr)

    def test_a_bad_header_is_rejected_by_name_and_the_output_is_kept(self):
        self.write("out", b"old")
        cases = [
            (enc(b"x")[:length], "in is truncated inside its header") for length in range(1, 16)
        ]
        cases += [(b"", "in is empty"), (b"plain text, and long enough", "in has no header")]
        cases += [(enc(b"x", "-nosalt"), "in has no header"), (enc(b"x", "-a"), "in is in base64")]
        for data, text in cases:
            self.write("in", data)
            self.assert_one_line(self.rc1000("decrypt", "--in=in", "--out=out", *PASS), 2, text)
        self.assertEqual(self.read("out"), b"old")

    def test_settings_from_pipe_are_applied(self):
        self.shell("ppmmake red 9 9 > red.ppm")
        for command in (
            "run --size 1KiB",
            "bench --size 1KiB --device fpga --repeat 1",
            "encrypt --pass pass:x --in red.ppm --out secret",
            "decrypt --pass pass:x --in secret --out again",
            "image --pass pass:x --in red.ppm --out noise.png",
        ):
            piped = """--config <(echo 'simulation.fidelity = "fast"')"""
            self.assertRegex(self.shell(f"rc1000 {command} {piped} --json"), '"fidelity": ?"fast"')

    def test_a_run_that_fails_leaves_no_file(self):
        self.write("in", bytes(20 * 2**20))
        job = ("encrypt", "--in=in", "--out=out", *PASS)
        self.assert_one_line(self.rc1000(*job, "--design", ROT13), 2, "does not declare AES")
        self.assert_failure(self.rc1000(*job, "--design", NOT_AES), "differs from OpenSSL's")
        flipped = self.rc1000(*job, "--fidelity=fast", "--set=fault.bit_flip=1")
        self.assert_failure(flipped, "differs from OpenSSL's")
        for limit in (2**20, 19 * 2**20):
            full = self.rc1000(
                *job,
                "--device=cpu",
                preexec_fn=lambda n=limit: resource.setrlimit(resource.RLIMIT_FSIZE, (n, n)),
            )
            self.assert_one_line(full, 1, "cannot write out: File too large")
        self.assertEqual(self.files(), ["in"])


class Passwords(ProgramTest):
    def test_password_is_read_from_environment_or_first_line_of_file(self):
        secret = enc(b"text")
        result = self.succeed("decrypt", "--pass=env:WORD", input=secret, env={"WORD": SECRET})
        self.assertEqual(result.stdout, b"text")
        for start, end in (("", ""), ("", "\n"), ("", "\nmore\r\n")):
            self.write("word", f"{start}{SECRET}{end}".encode())
            result = self.succeed("decrypt", "--pass=file:word", input=secret)
            self.assertEqual(result.stdout, b"text")

    def test_a_byte_order_mark_or_a_carriage_return_is_rejected_with_both_fixes(self):
        self.write("plain", b"text")
        for text, cause in (
            (f"{SECRET}\r\n", "carriage return"),
            (f"\ufeff{SECRET}", "starts with a byte-order mark"),
        ):
            self.write("the word", text.encode())
            self.shell(
                "openssl enc -aes-128-ctr -pbkdf2 -pass 'file:the word' -in plain -out secret"
            )
            for command in ("encrypt", "decrypt"):
                result = self.rc1000(command, "--pass=file:the word", "--in=secret")
                self.assert_one_line(result, 2, cause)
            self.assertIn(b"save the file as UTF-8", result.stderr)
            advice = (
                result.stderr.decode().split("as in: ")[1].replace("...", "decrypt --in secret")
            )
            self.assertEqual(self.shell(advice), "text")

    def test_an_empty_password_decrypts_but_does_not_encrypt(self):
        for password in ("--pass=pass:", "--pass=env:EMPTY"):
            result = self.rc1000("encrypt", password, input=b"text", env={"EMPTY": ""})
            self.assert_one_line(result, 2, "the password is empty")
            secret = enc(b"text", password="")
            result = self.succeed("decrypt", password, input=secret, env={"EMPTY": ""})
            self.assertEqual(result.stdout, b"text")

    def test_error_messages_do_not_contain_password(self):
        self.write("empty", b"\n")
        self.write("wide", SECRET.encode("utf-16"))
        self.write("long", SECRET.encode() * 99)
        for arguments, text in (
            (("--pass", SECRET), "takes pass:PASSWORD"),
            (("--pass", f"env:{SECRET}"), "is not set"),
            (("--pass", "pass:two", SECRET), "needs quotes"),
            (("-pass", f"pass:{SECRET}"), "did you mean --pass?"),
            ((f"--password={SECRET}",), "no option --password here"),
            ((f"-k{SECRET}",), "no option -k here"),
            ((*PASS, *PASS), "is given twice"),
            (("--pass", "file:none"), "No such file"),
            (("--pass", "file:."), "Is a directory"),
            (("--pass", "file:empty"), "is empty"),
            (("--pass", "file:wide"), "UTF-8"),
            (("--pass", "file:long"), "longer than 1023"),
            (("--pass", "file:long", "--out", "long"), "--out and --pass both name long"),
            (("--pass", "file:/dev/stdin"), "--in and --pass both name"),
            *(
                ((o, "=".join(PASS)), "needs a value")
                for o in ("--iter", "--set", "--config", "--design")
            ),
            ((*PASS, "--iter", "0"), "from 1 to"),
            ((*PASS, "--iter", "100000001"), "from 1 to"),
            ((*PASS, "--key-bits", "512"), "128, 192 or 256"),
            ((), "no terminal"),
        ):
            result = self.rc1000("encrypt", *arguments, input=b"", start_new_session=True)
            self.assert_one_line(result, 2, text)
            self.assertNotIn(SECRET.encode(), result.stderr + result.stdout)

    def test_password_is_absent_from_recordings_reports_and_replay_command(self):
        self.write("in", bytes(999))
        job = ("encrypt", "--in=in", "--out=out", *PASS, "--trace=run.db", "--trace-detail")
        result = self.rc1000(
            *job, "--wave=run.vcd", "--set=fault.bit_flip=1", "--json", "--set=trace.secrets=true"
        )
        self.assertIn(b"to replay this run", result.stderr)
        self.succeed("trace", "report", "run.db")
        for text in (
            result.stdout,
            result.stderr,
            *map(self.read, ("run.db", "run.html", "run.vcd")),
        ):
            self.assertNotIn(SECRET.encode(), text)

    def at_a_terminal(self, command, *lines):
        """Types each line at a prompt. Returns the status, the output, and whether echo is on."""
        child, terminal = pty.fork()
        if child == 0:
            os.chdir(self.folder)
            os.execv(PROGRAM, [PROGRAM, *command.split()])
        self.addCleanup(os.close, terminal)
        shown = b""
        try:
            for number, line in enumerate(lines, 1):
                while shown.count(b": ") < number:
                    shown += os.read(terminal, 999)
                os.write(terminal, line)
            while True:
                shown += os.read(terminal, 999)
        except OSError:
            status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        return status, shown, bool(termios.tcgetattr(terminal)[3] & termios.ECHO)

    def test_the_prompt_has_no_echo_and_asks_twice_for_a_new_password(self):
        self.write("in", b"text")
        typed = f"{SECRET}\n".encode()
        status, shown, echoes = self.at_a_terminal("encrypt --in in --out out", typed, typed)
        self.assertEqual((status, SECRET.encode() in shown, echoes), (0, False, True))
        self.assertEqual(enc(self.read("out"), "-d"), b"text")
        self.assertIn(b"text", self.at_a_terminal("decrypt --in out", typed)[1])

        status, shown, _ = self.at_a_terminal("encrypt --in in --out new", typed, b"other\n")
        self.assertEqual((status, b"passwords differ" in shown), (2, True))
        status, _, echoes = self.at_a_terminal("encrypt --in in --out new", b"\x03")
        self.assertEqual((status, echoes), (-signal.SIGINT, True))
        self.assertIn(b"not written to a terminal", self.at_a_terminal("encrypt --in in")[1])
        self.assertEqual(self.files(), ["in", "out"])
