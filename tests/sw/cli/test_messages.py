"""Messages that name the cause and the next step, where a run could otherwise mislead or hang."""

import os
import resource
import subprocess
import sys
import unittest

from harness import PYTHON_PACKAGE, SANITIZED, ProgramTest

FORKED_WORKER = """import multiprocessing, rc1000
def job():
    with rc1000.Machine() as machine:
        return rc1000.FastAES(machine).crypt(bytes(16), bytes(16), bytes(16), "gpu").hex()
print(job(), flush=True)
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply_async(job).get(timeout=120)
"""


class SavedSettings(ProgramTest):
    def test_config_prints_derived_values_as_comments(self):
        def rate(*options):
            self.write("saved.toml", self.succeed("config", *options).stdout)
            job = ("run", "--config=saved.toml", "--design=aes", "--size=1MiB", "--fidelity=fast")
            return round(self.json(*job)["devices"][0]["without_transfers_mibps"])

        self.assertEqual(rate("--set=fpga.design=rc6"), 1036)
        self.assertEqual(rate("--set=fpga.core_clock=35MHz"), 518)
        self.write("saved.toml", self.succeed("config").stdout)
        clock = self.succeed("config", "--config=saved.toml", "--set=fpga.design=rc6").stdout
        self.assertIn(b'\n# core_clock = "17.64MHz"', clock)

    def test_a_stored_rate_in_lower_case_keeps_its_meaning_and_gives_a_warning(self):
        self.write("old.toml", b'gpu.link_bandwidth = "8gb/s"\nnetwork.bandwidth = "8 gb/s"\n')
        result = self.succeed("config", "--config=old.toml")
        self.assertIn(b'\nlink_bandwidth = "8GB/s"', result.stdout)
        self.assertIn(b'\nbandwidth = "8Gb/s"', result.stdout)
        self.assertEqual(result.stderr.count(b"could mean bits or bytes"), 2)


class Messages(ProgramTest):
    def test_windows_path_is_diagnosed_with_any_quoting(self):
        for value in (r'"C:\Users\me\core.so"', r'"build\new.so"', r"'D:\core.so'"):
            self.write("s.toml", f"fpga.design = {value}\n".encode())
            self.assert_one_line(self.rc1000("run", "--config=s.toml"), 2, "with forward slashes")

    def test_verilog_in_place_of_a_design_points_to_design_build(self):
        for name in ("core.sv", "core.vhd"):
            self.write(name, b"module core; endmodule\n" * 9)
            self.assert_one_line(self.rc1000("run", f"--design={name}"), 2, "`rc1000 design build")

    def test_an_unknown_option_beside_a_password_is_named(self):
        result = self.rc1000("encrypt", "--pass=pass:x", "--bogus")
        self.assert_one_line(result, 2, "there is no option --bogus here")

    @unittest.skipIf(SANITIZED, "ASan needs more address space")
    def test_too_little_memory_names_the_setting(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))

        small = "--device=gpu --fidelity=fast --size=16 --set=gpu.memory=700MiB"
        for options, setting in (
            ("--set=gpu.memory=2GiB", "gpu.memory"),
            (f"{small} --set=gpu.chunk=600MiB", "gpu.chunk"),
        ):
            self.assert_one_line(self.rc1000("run", *options.split(), preexec_fn=limit), 1, setting)

    def test_gpu_job_in_forked_worker_suggests_spawn(self):
        variables = {**os.environ, **PYTHON_PACKAGE}
        command = [sys.executable, "-Bc", FORKED_WORKER]
        result = subprocess.run(command, env=variables, capture_output=True, text=True, check=False)
        self.assertEqual(result.stdout, "66e94bd4ef8a2c3b884cfa59ca342b2e\n")  # AES of zeros
        self.assertRegex(result.stderr.splitlines()[-1], 'child of fork.*"spawn"')
