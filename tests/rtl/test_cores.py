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

    def test_that_bench_notices_a_key_that_is_a_stage_out_of_step(self):
        self.plant("aes_key_step.sv", "#(136, Registers >= 3)", "#(136, Registers >= 4)")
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
                self.succeed(
                    "yosys",
                    "-p",
                    f"read_verilog -sv -defer {' '.join(defines + sources)}; hierarchy -top {top}; "
                    "setattr -mod -unset keep_hierarchy; proc; flatten; "
                    "select -assert-none t:$*latch* t:$sr; check -assert",
                )
