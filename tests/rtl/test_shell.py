"""The whole AES design in Icarus and Yosys, and the proof of its FIFO."""

import re

from tools import ToolTest

DATAPATH = "-DRC1000_DATAPATH=aes_datapath"
INDUCTION = "sat -prove-asserts -set-assumes -tempinduct -maxsteps 2"
SEARCH = "sat -prove-asserts -set-assumes -tempinduct-baseonly -maxsteps 40"


class ShellTest(ToolTest):
    PARTS = ("common", "aes", "shell")

    def synthesise(self, commands):
        read = f"read_verilog -sv {DATAPATH} {' '.join(self.sources)}; hierarchy -top shell_top"
        read += "; setattr -unset keep_hierarchy; setattr -mod -unset keep_hierarchy"
        no_latch = "proc; select -assert-none t:$*latch* t:$sr"
        return self.tool("yosys", "-p", f"{read}; {no_latch}; {commands}; check -assert")

    def model_check(self, address_bits, core_writes, engine, *, lemmas=True):
        words = [rf"connect -nounset -set words[{n}] \u_fifo.words_q[{n}]" for n in range(64)]
        steps = [
            f"read_verilog -sv -formal {'-DLEMMAS' if lemmas else ''} "
            "shell_sync.sv shell_fifo.sv shell_reset.sv fifo_proof.sv",
            f"chparam -set AddrBits {address_bits} -set CoreWrites {core_writes} fifo_proof",
            "hierarchy -top fifo_proof; proc; flatten; memory_collect; memory_map",
            *(words[: 2**address_bits] if lemmas else []),
            "check -assert; setundef -init -zero t:$dff; opt -keepdc -fast; clk2fflogic; opt_clean",
            engine,
        ]
        return self.succeed("yosys", "-p", "; ".join(steps))

    def prove(self, address_bits):
        for core_writes in (0, 1):
            output = self.model_check(address_bits, core_writes, INDUCTION)
            self.assertIn("Induction step proven: SUCCESS!", output[-3000:])


class Shell(ShellTest):
    def simulate(self):
        defines = (DATAPATH, "-DRC1000_CHECKS")
        self.succeed("iverilog", "-g2012", *defines, "-obench", "shell_bench.sv", *self.sources)
        return self.tool("vvp", "-n", "bench")

    def test_icarus_gives_the_published_ciphertext_from_an_unknown_state_and_after_a_reset(self):
        status, output = self.simulate()
        self.assertEqual((status, output.splitlines()[0]), (0, "passed"), output)

    def test_the_bench_detects_a_reset_that_does_not_clear_a_fifo(self):
        self.inject_bug("shell_lane.sv", ".rclear_i(core_clear_i)", ".rclear_i($time < 1000)")
        self.assertNotEqual(self.simulate()[0], 0)

    def test_yosys_finds_no_latch_no_loop_and_no_undriven_net(self):
        status, output = self.synthesise("synth -top shell_top -run :fine; flatten")
        self.assertEqual(status, 0, output[-3000:])

    def test_the_yosys_check_detects_a_latch(self):
        self.inject_bug(
            "shell_decoder.sv", "always_comb begin\n    rejection_o = Accepted;", "always @* begin"
        )
        self.assertIn("Assertion failed: selection is not empty", self.synthesise("")[1])

    def test_every_synchroniser_is_fed_straight_from_flip_flops(self):
        """Logic before a synchroniser could glitch, and no simulation or proof would show it."""
        drivers = "w:*.async_i %a %ci1 c:* %i"
        check = f"flatten; opt_clean; select -assert-min 21 {drivers}; "
        check += f"select -assert-none {drivers} t:$dff %d"
        status, output = self.synthesise(check)
        self.assertEqual(status, 0, output[-3000:])
        self.inject_bug("shell_fifo.sv", ".async_i(wgray_q)", ".async_i(to_gray(wcount_q))")
        self.assertIn("Assertion failed: selection is not empty", self.synthesise(check)[1])


class SlowShell(ShellTest):
    def test_the_shell_maps_to_a_virtex_e_with_its_fifos_in_block_ram(self):
        status, output = self.synthesise("synth_xilinx -family xcve -top shell_top; stat")
        self.assertEqual(status, 0, output[-3000:])
        cells = output.split("=== design hierarchy ===")[-1]
        self.assertNotRegex(cells, r"\n +LD\w* +\d")
        # Eight FIFOs of 128 bits, in RAMs that are 16 wide.
        self.assertGreaterEqual(sum(map(int, re.findall(r"RAMB4\w* +(\d+)", cells))), 8 * 128 // 16)


class Fifo(ShellTest):
    def test_the_fifo_loses_repeats_and_reorders_nothing_under_any_clocks_and_resets(self):
        for address_bits in (1, 2, 3):
            self.prove(address_bits)

    def refute(self, name, right, wrong):
        """Injects a bug. Induction must fail, and a bounded search must find a counterexample."""
        self.inject_bug(name, right, wrong)
        self.assertNotIn("SUCCESS", self.model_check(1, 0, INDUCTION))
        output = self.model_check(1, 0, SEARCH, lemmas=False)
        self.assertIn("model found for base case: FAIL!", output)

    def test_the_proof_fails_if_full_is_signalled_a_word_late(self):
        self.refute("shell_fifo.sv", "wlevel_o < depth_i", "wlevel_o <= depth_i")

    def test_the_proof_fails_if_the_counts_cross_in_binary(self):
        self.inject_bug("shell_fifo.sv", "from_gray(rgray_seen)", "rgray_seen")
        self.refute("shell_fifo.sv", "count ^ (count >> 1)", "count")

    def test_the_proof_fails_if_a_word_is_read_from_the_slot_before(self):
        self.refute("shell_fifo.sv", "words_q[rcount_d[", "words_q[rcount_q[")

    def test_the_proof_fails_if_a_reset_does_not_wait_for_the_other_domain(self):
        self.refute("shell_reset.sv", "!run_q && !core_running_seen", "!run_q")


class SlowFifo(ShellTest):
    """The proof at the shipped size. It uses ABC, because Yosys's built-in solver is too slow."""

    def holds(self, core_writes):
        gates = (
            "techmap; setundef -anyseq; opt -fast; dffunmap; aigmap; write_aiger -zinit fifo.aig"
        )
        self.model_check(6, core_writes, gates)
        script = "read fifo.aig; fold; strash; orpos; bmc3 -F 4; ind -F 3"
        output = self.succeed("yosys-abc", "-c", script)
        return "No output asserted in 4 frames" in output and "Networks are equivalent" in output

    def test_the_proof_holds_for_64_words_each_way(self):
        self.assertTrue(self.holds(core_writes=0))
        self.assertTrue(self.holds(core_writes=1))

    def test_the_proof_for_64_words_fails_if_full_is_signalled_a_word_late(self):
        self.inject_bug("shell_fifo.sv", "wlevel_o < depth_i", "wlevel_o <= depth_i")
        self.assertFalse(self.holds(core_writes=0))
