"""`rc1000 run` and `compare` when all goes well."""

import os
import pty
import random
import re
import subprocess
import tomllib

from harness import CIPHER, IV, KEY, PROGRAM, ProgramTest, openssl

DATA = random.Random(1).randbytes(100_001)


class Jobs(ProgramTest):
    def test_every_device_and_key_size_equals_the_openssl_program(self):
        self.write("in", DATA)
        for device, key in (("fpga", KEY * 2), ("gpu", KEY + KEY[:16]), ("cpu", KEY)):
            self.succeed(
                "run", "--device", device, "--in=in", "--out=out", "--key", key, "--iv", IV
            )
            self.assertEqual(self.read("out"), openssl(DATA, key))

    def test_pipes_carry_the_data_and_the_report_moves_to_standard_error(self):
        for command in ("run", "compare"):
            result = self.succeed(command, "--in", "-", "--out", "-", *CIPHER, input=DATA)
            self.assertEqual(result.stdout, openssl(DATA))
            self.assertIn(b"Rate with transfers", result.stderr)

    def test_an_empty_input_gives_an_empty_output(self):
        self.succeed("compare", "--in", os.devnull, "--out", "out", *CIPHER)
        self.assertEqual(self.read("out"), b"")

    def test_in_place_output_keeps_file_mode_and_symlink(self):
        self.write("file", DATA)
        (self.folder / "file").chmod(0o640)
        (self.folder / "link").symlink_to("file")
        self.succeed("run", "--in", "link", "--out", "link", *CIPHER)
        self.assertEqual(self.read("file"), openssl(DATA))
        self.assertEqual((self.folder / "file").stat().st_mode & 0o777, 0o640)
        self.assertTrue((self.folder / "link").is_symlink())
        self.assertEqual(self.files(), ["file", "link"])

    def test_dev_stdout_appends_to_the_file_that_the_shell_opened(self):
        self.write("log", b"head")
        with open(self.folder / "log", "ab") as log:
            self.succeed("run", "--in=-", "--out=/dev/stdout", *CIPHER, input=DATA, stdout=log)
        self.assertEqual(self.read("log"), b"head" + openssl(DATA))

    def test_output_that_is_appended_to_the_input_is_not_read_back(self):
        self.write("log", DATA)
        with open(self.folder / "log", "ab") as log:
            job = ("run", "--device=gpu", "--set", "gpu.chunk=64KiB", "--in=log", "--out=-")
            self.succeed(*job, *CIPHER, stdout=log, timeout=60)
        self.assertEqual(self.read("log"), DATA + openssl(DATA))

    def test_hex_may_be_typed_in_the_usual_ways(self):
        pairs = re.findall("..", KEY)
        for key in (KEY.upper(), f"0x{KEY}\n", ":".join(pairs), " ".join(f"0X{p}" for p in pairs)):
            result = self.succeed(
                "run", "--in=-", "--out=-", "--key", key, "--iv", IV, input=b"abc"
            )
            self.assertEqual(result.stdout, openssl(b"abc"))

    def test_seeded_data_depends_on_the_seed_and_not_on_the_device_or_its_chunks(self):
        def output(*arguments):
            return self.succeed("run", "--size", "10001", "--out", "-", *arguments).stdout

        self.assertEqual(output(), output("--device", "gpu", "--set", "gpu.chunk=48"))
        self.assertNotEqual(output(*CIPHER), output(*CIPHER, "--set", "seed=2"))

    def test_the_json_has_the_documented_fields(self):
        report = self.json("compare", "--device", "fpga,gpu,cpu", "--size", "1MiB")
        self.assertEqual((report["schema"], report["bytes"]), (1, 2**20))
        self.assertIs(report["verified"], True)
        self.assertEqual(report["diagnostics"], [])
        self.assertGreater(report["wall_s"], 0)
        fpga, gpu, cpu = report["devices"]
        self.assertEqual([d["model"] for d in (fpga, gpu, cpu)], ["aes", "gt555m", "core-i7"])
        self.assertEqual(fpga["lane_busy_s"], [fpga["processing_s"]] * 4)
        for device in report["devices"]:
            self.assertEqual(device["fidelity"], "cycle")
            self.assertEqual(device["start_s"], fpga["start_s"])
            phases = device["upload_s"] + device["processing_s"] + device["download_s"]
            self.assertAlmostEqual(device["total_s"], phases, delta=2e-4)
            self.assertLessEqual(device["start_s"] + device["total_s"], report["simulated_s"])
        self.assertIsNone(self.json("run", "--device", "cpu", "--size", "16")["verified"])

    def test_the_same_command_gives_the_same_run(self):
        first, second = (self.json("compare", "--size", "70001") for _ in range(2))
        self.assertEqual({**first, "wall_s": 0}, {**second, "wall_s": 0})

    def test_a_warning_is_printed_and_recorded_and_the_run_succeeds(self):
        arguments = ("run", "--size", "64", "--set", "fpga.memory_clock=40MHz")
        self.assert_one_violation(self.rc1000(*arguments), 0, "a real SRAM would miss timing")
        (diagnostic,) = self.json(*arguments)["diagnostics"]
        self.assertEqual(diagnostic["severity"], "warning")
        self.assertEqual(diagnostic["rule"], "sram-access-too-fast")

    def test_config_prints_toml_that_loads_again_and_set_overrides_it(self):
        text = self.succeed("config", "--set", "fpga.core_clock=35 mhz", "--set", "seed=5").stdout
        self.assertEqual(tomllib.loads(text.decode())["fpga"]["core_clock"], "35MHz")
        self.write("my.toml", text)
        self.assertEqual(self.succeed("config", "--config", "my.toml").stdout, text)
        again = self.succeed("config", "--set", "seed=6", "--config", "my.toml").stdout
        self.assertEqual(again, text.replace(b"seed = 5", b"seed = 6"))

    def test_devices_and_designs_commands_list_available_choices(self):
        devices = self.json("devices", "--set", "gpu.profile=gt520")["devices"]
        self.assertEqual([device["model"] for device in devices], ["aes", "gt520", "core-i7"])
        (design,) = (d for d in self.json("designs")["designs"] if d["name"] == "aes")
        self.assertEqual((design["lanes"], design["key_bits"]), (4, [128, 192, 256]))
        self.assertRegex(self.succeed("--version").stdout, rb"^rc1000 \d+\.\d+\.\d+\n$")

    def test_a_long_job_shows_a_progress_bar_on_a_terminal(self):
        screen, terminal = pty.openpty()
        command = [PROGRAM, "run", "--size", "100GiB"]
        with subprocess.Popen(command, stderr=terminal) as process:
            os.close(terminal)
            shown = os.read(screen, 200)
            process.kill()
        os.close(screen)
        self.assertRegex(shown, rb"\r\[ +\] +0% +\d+ MiB of 100 GiB")
