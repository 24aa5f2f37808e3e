"""Whatever goes wrong gives one clear line and the right exit status, and changes no file."""

import resource
import shutil
import signal
import subprocess

from harness import CIPHER, IV, KEY, NOT_AES, PROGRAM, ProgramTest


class BadInput(ProgramTest):
    def setUp(self):
        super().setUp()
        self.write("out", b"precious")

    def tearDown(self):
        self.assertEqual(self.files(), ["out"])
        self.assertEqual(self.read("out"), b"precious")

    def test_bad_usage_settings_and_input_exit_with_2(self):
        cases = {
            "--key has 31 hex digits": ["--key", KEY[1:]],
            "--key has 0 hex digits": ["--key", ""],
            "character 3 is not one of": ["--key", "2bg" + KEY[3:]],
            "--iv has 24 hex digits": ["--iv", IV[8:]],
            "--iv is missing": ["--in", "out", "--key", KEY],
            "cannot read gone: No such file": ["--in", "gone", *CIPHER],
            "cannot read .: Is a directory": ["--in", ".", *CIPHER],
            "cannot read a\\x0ab": ["--in", "a\nb", *CIPHER],
            "--in or --size, not both": ["--in", "out", "--size", "1", *CIPHER],
            "has an unknown unit": ["--size", "8M"],
            "is outside 0B to 1TiB": ["--size", "2TiB"],
            "did you mean fpga.core_clock?": ["--set", "fpga.coreclock=1MHz"],
            "outside the clock chip's range": ["--set", "fpga.core_clock=170MHz"],
            "cannot read the settings file": ["--config", "gone.toml"],
            "out:1:": ["--config", "out"],
            "group 2 of --key has an odd number": ["--key", f"2b 7 e{KEY[4:]}"],
            "did you mean fpga?": ["--device", "fgpa"],
            "run takes one device": ["--device", "fpga,gpu"],
            "did you mean aes?": ["--design", "aess"],
            "./out cannot be loaded": ["--design", "./out"],
            "does not take 256-bit keys": ["--design", NOT_AES, "--key", KEY * 2],
            "cycle or pin": ["--fidelity", "gates"],
            "did you mean --size?": ["--sise", "1"],
            '"stray" belongs to no option': ["stray"],
            "--key needs a value": ["--key"],
            "--in needs a value before --json": ["--in", "--json"],
            "--size is given twice": ["--size=1", "--size=2"],
            "did you mean --in?": ["--input", "out"],
            "did you mean --device?": ["--dev", "gpu"],
            "no option --version here; see": ["--version"],
            "for that file, write ./out": ["--design", "out"],
            "does not fit in the GPU's": ["--device", "gpu", "--set", "gpu.memory=1MiB"],
            "matches no OpenCL device": ["--device", "gpu", "--set", "gpu.opencl_device=abacus"],
        }
        for text, arguments in cases.items():
            with self.subTest(text):
                result = self.rc1000("run", "--out", "out", *arguments)
                self.assert_one_line(result, 2, text)
                self.assertEqual(result.stdout, b"")
                self.assertNotIn(KEY[4:].encode(), result.stderr)

    def test_other_bad_usage_exits_with_2(self):
        self.assert_one_line(self.rc1000("comapre"), 2, "did you mean compare?")
        self.assert_one_line(self.rc1000("compare", "--device", "gpu,GPU"), 2, "twice")
        self.assert_one_line(self.rc1000("run", "--out", "-", "--json"), 2, "standard output")
        self.assert_one_line(self.rc1000("run", "--out", "no/out"), 2, "cannot write no/out")
        self.assert_one_line(self.rc1000("run", "--out", "."), 2, "Is a directory")
        narrow = ("encrypt", "--in=out", "--design=aes-iterative", "--key-bits=256")
        self.assert_one_line(self.rc1000(*narrow), 2, "does not take 256-bit keys")
        self.assertEqual(self.rc1000().returncode, 2)

    def test_no_output_may_replace_the_settings_or_the_design(self):
        self.write("my.toml", b"seed = 2")
        shutil.copy(NOT_AES, self.folder / "my.so")
        for command, option, name in (
            ("run", "--config", "my.toml"),
            ("reproduce", "--config", "my.toml"),
            ("run", "--design", "my.so"),
        ):
            result = self.rc1000(command, option, name, "--out", f"./{name}")
            self.assert_one_line(result, 2, f"{option} and --out both name")
        for command in ("run --out", "bench --trace", "encrypt --out", "reproduce --out"):
            result = self.rc1000(*command.split(), "my.so", "--set=fpga.design=./my.so")
            self.assert_one_line(result, 2, f"fpga.design and {command.split()[1]} both name")
        self.assertEqual(
            (self.read("my.toml"), self.read("my.so")), (b"seed = 2", NOT_AES.read_bytes())
        )
        self.shell("rm my.toml my.so")

    def test_a_full_disk_exits_with_1(self):
        def allow_only_small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

        job = ("run", "--size", "5000")
        for name in ("out", "new"):
            result = self.rc1000(*job, "--out", name, preexec_fn=allow_only_small_files)
            self.assert_one_line(result, 1, f"cannot write {name}: File too large")
        self.assert_one_line(self.rc1000(*job, "--out", "/dev/full"), 1, "No space left")
        with open("/dev/full", "wb") as full:
            self.assert_one_line(self.rc1000(*job, "--out=out", stdout=full), 1, "No space left")

    def test_a_design_file_that_is_truncated_exits_with_2(self):
        whole = NOT_AES.read_bytes()
        for length in (0, 20, 1000, len(whole) // 2, len(whole) - 1):
            self.write("cut.so", whole[:length])
            self.assert_one_line(self.rc1000("run", "--design", "cut.so"), 2, "file cut.so")
        (self.folder / "cut.so").unlink()

    def test_an_input_that_shrinks_during_the_job_exits_with_1(self):
        self.write("in", bytes(17 * 2**20))
        command = [PROGRAM, "run", "--device=cpu", "--in=in", "--out=-", *CIPHER]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(command, cwd=self.folder, **pipes) as process:
            process.stdout.read(1)  # the first 8 MiB have been read, and at most 8 more
            self.write("in", b"")
            self.assertIn(b"ended after", process.communicate()[1])
        self.assertEqual(process.returncode, 1)
        (self.folder / "in").unlink()

    def test_missing_opencl_fails_gpu_but_not_fpga(self):
        nothing = {"OCL_ICD_VENDORS": str(self.folder)}
        result = self.rc1000("compare", "--out", "out", env=nothing)
        self.assert_one_line(result, 1, "install the package pocl-opencl-icd")
        self.assertIs(self.json("run", "--size", "99", env=nothing)["verified"], True)
        devices = self.json("devices", env=nothing)["devices"]
        self.assertEqual([device["ready"] for device in devices], [True, False, True])

    def test_a_wrong_or_stopped_design_exits_with_1(self):
        job = ("run", "--design", NOT_AES, "--in", "-", "--out", "out", *CIPHER)
        result = self.rc1000(*job, "--json", input=bytes(64))
        self.assert_one_line(result, 1, "differs from OpenSSL's at byte 0")
        self.assertIn(b'"verified": false', result.stdout)
        self.assertIn(b'"rule": "output-mismatch"', result.stdout)
        result = self.rc1000(*job, input=bytes.fromhex("dead0001"))
        self.assert_one_violation(result, 1, "a poisoned block")

    def test_signal_during_job_terminates_program(self):
        for device, number, message in (
            ("fpga", signal.SIGINT, b"rc1000: interrupted\n"),
            ("gpu", signal.SIGINT, b"rc1000: interrupted\n"),
            ("cpu", signal.SIGTERM, b"rc1000: interrupted\n"),
            ("cpu", signal.SIGKILL, b""),
        ):
            with subprocess.Popen(
                [PROGRAM, "run", "--device", device, "--in", "-", "--out", "out", *CIPHER],
                cwd=self.folder,
                stdin=subprocess.PIPE,
                stderr=subprocess.PIPE,
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            ) as process:
                # When this write returns, the program has written its first 8 MiB chunk.
                process.stdin.write(bytes(9 * 2**20))
                process.stdin.flush()
                process.send_signal(number)
                self.assertEqual(process.stderr.read(), message)
                self.assertEqual(process.wait(), -number)
