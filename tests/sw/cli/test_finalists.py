"""The five finalist ciphers of the AES contest: jobs, errors, changing keys, and their paper."""

import csv
import re

from harness import CIPHER, IV, KEY, ROOT, ROT13, ProgramTest, openssl, slow

# Cycles a block and clock in MHz, from the paper; and cycles of key set-up.
FINALISTS = {
    "mars": (32, 25.47, 45),
    "rc6": (20, 17.64, 47),
    "rijndael": (10, 27.58, 1),
    "serpent": (32, 37.24, 2),
    "twofish": (16, 21.63, 4),
}
DATA = bytes(range(256)) * 3 + b"odd"


def with_changing_keys(data, key, blocks):
    """Returns the expected output, from one run of the openssl program for each key."""
    output = b""
    for number, start in enumerate(range(0, len(data), 16 * blocks)):
        its_key = f"{(int(key, 16) + number) % 16 ** len(key):0{len(key)}x}"
        counter = f"{int(IV, 16) + number * blocks:032x}"
        output += openssl(data[start : start + 16 * blocks], its_key, counter)
    return output


class Jobs(ProgramTest):
    def test_each_cipher_matches_published_cycles_at_cycle_and_pin_fidelity(self):
        for name, (cycles, mhz, setup) in FINALISTS.items():
            (design,) = self.json("designs", "--measure", "--design", name)["designs"]
            measured = [design[key] for key in ("cycles_per_block", "key_setup_cycles", "key_bits")]
            self.assertEqual(measured, [cycles, setup, [128, 192, 256]])
            for fidelity in ("cycle", "pin"):
                job = self.json("run", "--design", name, "--size=32KiB", "--fidelity", fidelity)
                (device,) = job["devices"]
                self.assertEqual((job["verified"], job["diagnostics"]), (True, []))
                self.assertEqual(device["cipher"], name.replace("rijndael", "aes"))
                self.assertAlmostEqual(device["processing_s"] * mhz * 1e6 / 2048, cycles, delta=0.1)

    def test_twofish_matches_published_test_vector(self):
        key = (
            "--key",
            "9f589f5cf6122c32b6bfec2f2ae8c35a",
            "--iv",
            "d491db16e7b1c39e86cb086b789f5419",
        )
        result = self.succeed("run", "--design=twofish", "--in=-", "--out=-", *key, input=bytes(16))
        self.assertEqual(result.stdout.hex(), "019f9809de1711858faac3a3ba20fbc3")
        self.assertRegex(result.stderr.decode(), r"(?s)^Twofish-128-CTR.*against Crypto\+\+ +equal")

    def test_a_flipped_bit_is_found_by_cryptopp(self):
        result = self.rc1000("run", "--design=rc6", "--size=4KiB", "--set=fault.bit_flip=100%")
        self.assert_failure(result, "differs from Crypto++'s")

    def test_unsupported_cipher_is_rejected_and_nothing_is_written(self):
        self.shell("ppmmake red 9 9 > in.ppm")
        not_aes = "the design serpent does not declare AES"
        for text, *command in (
            ("the GPU has only AES, and the design serpent has Serpent", "compare", "--out=x"),
            ("the CPU has only AES", "run", "--device=cpu", "--out=x"),
            (not_aes, "run", "--fidelity=fast", "--out=x"),
            (not_aes, "encrypt", "--in=in.ppm", "--out=x"),
            (not_aes, "decrypt", "--in=in.ppm", "--out=x", "--device=gpu,fpga"),
            (not_aes, "image", "--in=in.ppm", "--out=x.png"),
            (not_aes, "bench"),
        ):
            self.assert_one_line(self.rc1000(*command, "--design=serpent"), 2, text)
        self.assertEqual(self.files(), ["in.ppm"])

    def test_rijndael_is_accepted_wherever_aes_is(self):
        job = self.json("compare", "--design=rijndael", "--size=4KiB", "--fidelity=fast")
        self.assertEqual([device["cipher"] for device in job["devices"]], ["aes", "aes"])

    def test_the_finalists_top_module_needs_a_cipher(self):
        result = self.rc1000("design", "build", "--top=finalist_datapath", "--out=x.so")
        self.assert_one_line(result, 2, "--cipher serpent")
        result = self.rc1000("design", "build", "--top=aes_family", "--cipher=rc6", "--out=x.so")
        self.assert_one_line(result, 2, "for rc6, give --top finalist_datapath")


class ChangingKeys(ProgramTest):
    def test_every_device_matches_openssl_with_changing_keys(self):
        # The second key carries through all its bytes.
        for key, blocks in ((KEY, 5), ("ff" * 23 + "fe", 16), (KEY, 49), (KEY, 1000)):
            expected = with_changing_keys(DATA, key, blocks)
            job = ("--in=-", "--out=-", "--key", key, "--iv", IV, f"--blocks-per-key={blocks}")
            for option in ("--device=gpu", "--device=cpu", "--fidelity=cycle", "--fidelity=fast"):
                self.assertEqual(self.succeed("run", *job, option, input=DATA).stdout, expected)

    def test_a_key_may_last_for_more_than_a_chunk(self):
        data = bytes(100_000)
        job = ("--in=-", "--out=-", *CIPHER, "--blocks-per-key=2500", "--set=gpu.chunk=16KiB")
        result = self.succeed("run", "--device=gpu", *job, input=data)
        self.assertEqual(result.stdout, with_changing_keys(data, KEY, 2500))

    def test_bare_core_time_includes_key_transfer_and_key_setup(self):
        for name, (cycles, mhz, setup) in FINALISTS.items():
            for blocks, per_key, keys in (
                (8, 1, 8),
                (8, 3, 3),
                (8, 8, 1),
                (5000, 4000, 2),
                (0, 1, 0),
            ):
                job = ("--design", name, f"--size={16 * blocks}", f"--blocks-per-key={per_key}")
                (device,) = self.json("run", *job)["devices"]
                self.assertEqual((device["keys"], device["verified"]), (max(keys, 1), True))
                expected = keys * (1 + setup) + blocks * cycles
                self.assertAlmostEqual(device["bare_core_s"] * mhz * 1e6, expected)

    def test_bare_core_divides_blocks_of_each_key_among_lanes(self):
        job = ("--size=160", "--blocks-per-key=10", "--key", "00" * 32)
        (device,) = self.json("run", *job)["devices"]
        # A set-up of 62 cycles, and three blocks on the busiest of four lanes. The last leaves a
        # cycle before another could enter.
        self.assertAlmostEqual(device["bare_core_s"] * 70e6, 1 + 62 + 3 * 45 - 1)

    def test_bus_time_dominates_key_set_up_unless_the_core_clock_is_very_slow(self):
        def waited(name, clock):
            job = ("--design", name, "--size=16", f"--set=fpga.core_clock={clock}")
            return self.json("run", *job)["devices"][0]["processing_s"]

        # Both take 32 cycles for the block itself.
        self.assertEqual(waited("mars", "25MHz"), waited("serpent", "25MHz"))
        self.assertGreater(waited("mars", "400kHz"), waited("serpent", "400kHz") + 10 / 400e3)

    def test_trace_command_includes_blocks_per_key(self):
        self.succeed("run", "--size=64", "--blocks-per-key=2", "--trace=run.db")
        self.assertIn("--blocks-per-key 2", self.json("trace", "summary", "run.db")["command"])

    def test_sweep_reports_bare_core_rate_only_for_fpga(self):
        axes = ("--vary=device=fpga,cpu", "--vary=Blocks-Per-Key=1..4:x4", "--design=rijndael")
        self.succeed("sweep", *axes, "--size=256", "--out=out.csv")
        rows = list(csv.DictReader(self.read("out.csv").decode().splitlines()))
        self.assertEqual([row["blocks_per_key"] for row in rows], ["1", "4"] * 2)
        self.assertEqual([row["bare_core_mibps"] for row in rows[2:]], ["", ""])
        for row, cycles in zip(rows[:2], (12, 42 / 4), strict=True):
            self.assertAlmostEqual(float(row["bare_core_mibps"]), 128 * 27.58e6 / 2**20 / cycles)
        self.assertEqual(self.read("out.html").count(b"<figcaption><b>On the bare core"), 2)

    def test_bad_counts_are_rejected(self):
        for text, *command in (
            ("is not from 1 to", "run", "--blocks-per-key=0"),
            ('--blocks-per-key "4KiB"', "compare", "--blocks-per-key=4KiB"),
            ("rot13 takes no key", "run", "--blocks-per-key=4", "--design", ROT13),
            ("is not from 1 to", "sweep", "--vary=blocks_per_key=0,1", "--out=x.csv"),
            ("can be 128KiB at most", "sweep", "--vary=blocks_per_key=2,4", "--out=x.csv"),
        ):
            self.assert_one_line(self.rc1000(*command), 2, text)


class Paper(ProgramTest):
    def test_timing_figures_have_expected_kinds_and_values(self):
        figures = self.json("reproduce", "finalists", "--no-area")["figures"]
        by_name = {f["figure"].lower(): f for f in figures if f["unit"] != "slices"}
        for figure in by_name.values():
            self.assertTrue(figure["ok"], figure)
            self.assertEqual(figure["kind"] == "differs", bool(figure["note"]), figure)
        for name, (cycles, mhz, setup) in FINALISTS.items():
            for figure, kind, value in (
                ("cycles a block", "derived", cycles),
                (f"throughput at {mhz} mhz", "calibrated", 128 * mhz / cycles),
                (
                    f"key set-up at {mhz} mhz",
                    "calibrated" if name == "twofish" else "differs",
                    setup / mhz,
                ),
                (
                    "key set-up over a block's time",
                    "derived" if name == "twofish" else "differs",
                    setup / cycles,
                ),
            ):
                self.assertEqual(by_name[f"{name}, {figure}"]["kind"], kind)
                self.assertAlmostEqual(by_name[f"{name}, {figure}"]["simulated"], value)

    def test_missing_yosys_omits_only_estimated_areas(self):
        result = self.rc1000("reproduce", "finalists", "--out=paper.html", env={"PATH": ""})
        self.assert_one_line(result, 0, "install the package yosys")
        self.assertEqual(len(re.findall("<svg", self.read("paper.html").decode())), 3)
        for figure in self.json("reproduce", "finalists", "--no-area")["figures"]:
            self.assertEqual(figure["simulated"] is None, figure["unit"] == "slices")

    @slow
    def test_finalists_manual_matches_command_output(self):
        self.follow((ROOT / "docs/finalists.md").read_text())
