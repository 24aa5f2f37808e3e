"""Every point of the AES family, and the other designs' tops, in Icarus and Yosys."""

import itertools

from tools import ToolTest


class Cores(ToolTest):
    PARTS = ("common", "aes", "aes/family", "aes/hls", "aes/polyphony", "aes/ctr_module", "shell")

    def simulate(self, **parameters):
        options = [f"-Pfamily_bench.{name}={value}" for name, value in parameters.items()]
        self.succeed("iverilog", "-g2012", "-y.", "-Y.sv", *options, "-obench", "family_bench.sv")
        return self.tool("vvp", "-n", "bench")

    def test_every_point_encrypts_with_the_latency_and_the_interval_of_its_ring(self):
        grid = itertools.product((1, 2, 5, 10), range(4))
        for number, (unrolling, pipelining) in enumerate(grid):
            block_ram, output = (number + number // 4) % 2, number // 2 % 2
            registers, passes = max(1, unrolling * pipelining), 10 // unrolling
            with self.subTest(unrolling=unrolling, pipelining=pipelining):
                status, printed = self.simulate(
                    Unrolling=unrolling,
                    Pipelining=pipelining,
                    BlockRam=block_ram,
                    OutputRegister=output,
                    Blocks=registers,
                )
                expected = f"{registers * passes + output} {registers * passes}"
                self.assertEqual((status, printed.splitlines()[0]), (0, expected))

    def test_the_bench_detects_a_key_that_is_one_pipeline_stage_early(self):
        self.inject_bug("aes_key_step.sv", "Present(Registers >= 3)", "Present(Registers >= 4)")
        self.assertNotEqual(self.simulate(Unrolling=10, Pipelining=3)[0], 0)

    def test_both_tools_accept_each_top_and_yosys_finds_no_latch_and_no_loop(self):
        sources = [name for name in self.sources if name != "shell_top.sv"]
        for top, *defines in (
            ("aes_family",),
            ("ap_datapath", "-DRC1000_AP_CORE=aes_ap_core"),
            ("ap_datapath", "-DRC1000_AP_CORE=polyphony_core"),
            ("ctr_board",),
        ):
            with self.subTest(top):
                self.succeed("iverilog", "-g2012", *defines, "-s", top, "-obench", *sources)
                self.assert_no_latch_and_no_loop(top, defines + sources)


class SlowFinalists(ToolTest):
    # A key, a block and its encryption, from FIPS 197 and Crypto++'s test data.
    ANSWERS = (
        ("mars", "0", "0", "dcc07b8dfb0738d6e30a22dfcf27e886"),
        ("rc6", "0", "0", "8fc3a53656b1f778c129df4e9848a41e"),
        (
            "rijndael",
            "000102030405060708090a0b0c0d0e0f",
            "00112233445566778899aabbccddeeff",
            "69c4e0d86a7b0430d8cdb78070b4c55a",
        ),
        ("serpent", "8" + "0" * 31, "0", "264e5481eff42a4606abda06c0bfda3d"),
        ("twofish", "0", "0", "9f589f5cf6122c32b6bfec2f2ae8c35a"),
    )
    PARTS = ("common", "aes", "finalists", *(f"finalists/{answer[0]}" for answer in ANSWERS))

    def encrypt(self, key, block, *arguments):
        values = (f"-Pfinalist_bench.Key=128'h{key}", f"-Pfinalist_bench.Block=128'h{block}")
        bench = ("-sfinalist_bench", "-obench", "finalist_bench.sv")
        self.succeed("iverilog", "-g2012", *values, *bench, *arguments)
        return self.succeed("vvp", "-n", "bench").split()[0]

    def test_icarus_gives_a_published_answer_from_an_unknown_state(self):
        for cipher, key, block, answer in self.ANSWERS:
            define = f"-DRC1000_FINALIST={cipher}_cipher"
            self.assertEqual(self.encrypt(key, block, define, *self.sources), answer, cipher)

    def test_yosys_finds_no_latch_and_no_loop_and_reads_the_same_cipher(self):
        for cipher, key, block, answer in self.ANSWERS:
            sources = [f"-DRC1000_FINALIST={cipher}_cipher", *self.sources]
            then = "opt; write_verilog -noattr read.v"
            self.assert_no_latch_and_no_loop("finalist_datapath", sources, then)
            self.assertEqual(self.encrypt(key, block, "read.v"), answer, cipher)
