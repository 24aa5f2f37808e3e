"""Cycle counts of the shipped AES cores, and building other variants and users' HLS cores."""

from harness import BUILD, BURSTY, CTR_MODULE_HOST, ROOT, ROT13, ProgramTest, slow

# Lanes, interval and latency, from the two papers.
PUBLISHED = {
    "aes-iterative": (1, 10, 11),
    "aes-unrolled2": (1, 5, 6),
    "aes-iterative-hls": (1, 12, 11),
    "aes-unrolled2-hls": (1, 7, 6),
    "aes-rf1-uf1-pp0d": (1, 10, 10),
    "aes-rf1-uf1-pp1b": (1, 10, 10),
    "aes-rf1-uf2-pp0b": (1, 5, 5),
    "aes-rf1-uf10-pp1b": (1, 1, 10),
    "aes-rf1-uf10-pp2b": (1, 1, 20),
    "aes-rf1-uf10-pp3d": (1, 1, 30),
    "aes-rf2-uf10-pp3d": (2, 1, 30),
}

# An HLS-style core that reads its arguments late, as the protocol allows. It asserts ap_done two
# cycles after ap_ready.
USERS_CORE = """
module my_aes (
    input ap_clk, ap_rst, ap_start, input [127:0] plaintext, key,
    output ap_done, ap_idle, ap_ready, output [127:0] ap_return);
  reg [2:0] step;
  wire busy = step != 0;
  wire done;
  reg [1:0] late;
  assign ap_ready = done;
  assign ap_done = late[1];
  assign ap_idle = !busy && !ap_start;
  aes_ap_core #(5) inner (.ap_clk, .ap_rst, .ap_start(step == 3), .plaintext, .key, .ap_return,
                          .ap_done(done), .ap_idle(), .ap_ready());
  always @(posedge ap_clk) begin
    late <= ap_rst ? 2'd0 : {late[0], done};
    if (ap_rst || ap_done) step <= 0;
    else if (busy ? step < 4 : ap_start) step <= step + 1;
  end
endmodule
"""


def cycles_of(design):
    return design["lanes"], design["cycles_per_block"], design["latency_cycles"]


class Cycles(ProgramTest):
    def measure(self, *arguments):
        return {d["name"]: d for d in self.json("designs", "--measure", *arguments)["designs"]}

    def test_each_shipped_core_takes_the_published_cycles(self):
        designs = self.measure()
        self.assertEqual({name: cycles_of(designs[name]) for name in PUBLISHED}, PUBLISHED)
        self.assertEqual({designs[name]["key_setup_cycles"] for name in PUBLISHED}, {1})
        # 44 words of the key schedule, a cycle to write the last round key, and the handshake.
        self.assertEqual(
            (designs["aes"]["cycles_per_block"], designs["aes"]["key_setup_cycles"]), (33, 46)
        )
        self.assertEqual(cycles_of(designs["aes-polyphony"]), (1, 12, 12))
        self.assertGreater(designs["aes-polyphony-naive"]["cycles_per_block"], 2000)
        self.assertIsNone(designs["aes-ctr-module"]["cycles_per_block"])

    def test_user_datapath_is_measured_with_or_without_key(self):
        rot13 = self.measure("--design", ROT13)["rot13"]
        self.assertEqual((*cycles_of(rot13), rot13["key_setup_cycles"]), (2, 1, 1, None))
        self.assertGreater(self.measure("--design", BURSTY)["bursty"]["latency_cycles"], 1)

    def test_both_papers_are_reproduced_from_cycles_and_published_clocks(self):
        hls = self.json("reproduce", "hls")["figures"]
        rates = {(f["table"], f["figure"]): f["simulated"] for f in hls if f["unit"] == "Mb/s"}
        # The throughput rows of Tables II, III, IV and V.
        self.assertEqual(len(rates), 8 + 8 + 4 + 8)
        self.assertAlmostEqual(rates["Table III", "Virtex-7 HLS, at 206 MHz"], 128 * 206 / 7)
        self.assertAlmostEqual(rates["Table V", "Virtex-7 RTL, at 334 MHz"], 128 * 334 / 10)
        self.assertAlmostEqual(rates["Table V", "Virtex-7 HLS, at 212 MHz"], 128 * 212 / 12)

        figures = self.json("reproduce", "parallelism")["figures"]
        rates = [f["simulated"] for f in figures if f["unit"] == "Gb/s"]
        self.assertEqual(len(rates), 7)
        self.assertAlmostEqual(rates[-1], 2 * 128 * 0.12389)
        for figure in hls + figures:
            self.assertTrue(figure["ok"], figure)
            self.assertEqual(figure["tolerance"] is None, figure["kind"] != "derived")

    def test_the_output_says_that_settings_do_not_affect_bare_cores(self):
        printed = self.succeed("reproduce", "hls", "--set=fpga.core_clock=5MHz").stdout
        self.assertIn(b"fpga.core_clock=5MHz. No setting affects the bare cores of hls", printed)

    def test_unsupported_key_size_is_rejected(self):
        text = "the design aes-unrolled2 does not take 256-bit keys, only 128"
        for command in (
            ("run", "--key", "00" * 32),
            ("encrypt", "--key-bits=256", "--pass=pass:x"),
        ):
            result = self.rc1000(*command, "--design=aes-unrolled2", "--out=x", input=b"text")
            self.assert_one_line(result, 2, text)
        self.assertEqual(self.files(), [])


class Building(ProgramTest):
    @slow
    def test_the_commands_in_the_manual_page_on_architectures_work(self):
        self.write("my_aes.sv", USERS_CORE.encode())
        self.follow((ROOT / "docs/aes-cores.md").read_text())
        for design in ("mine.so", "my_aes.so"):
            for fidelity in ("cycle", "pin"):
                job = ("run", "--design", design, "--size=5000", "--fidelity", fidelity)
                self.assertTrue(self.json(*job, "--set=fpga.memory_clock=5MHz")["verified"])

    def test_a_parameter_outside_the_family_is_rejected_by_name(self):
        for parameter, text in {
            "Unrolling=3": "Unrolling must be 1, 2, 5 or 10",
            "Unrolling=0": "Unrolling must be 1, 2, 5 or 10",
            "Pipelining=4": "Pipelining must be 0, 1, 2 or 3",
            "Replication=3": "Replication must be 1, 2 or 4",
        }.items():
            result = self.rc1000(
                "design", "build", "--top=aes_family", "-G", parameter, "--out=x.so"
            )
            self.assertEqual(result.returncode, 2, result.stderr)
            self.assertIn(text, result.stderr.decode())
        result = self.rc1000("design", "build", "--top=aes_family", "--key-bits=256", "--out=x.so")
        self.assert_one_line(result, 2, "aes_family takes only 128-bit keys")
        self.assertEqual(self.files(), [])

    def test_a_shipped_core_is_not_substituted_for_a_missing_user_core(self):
        self.write("my_aes.sv", USERS_CORE.encode())
        result = self.rc1000("design", "build", "my_aes.sv", "--top=ap_datapath", "--out=x.so")
        self.assertEqual((result.returncode, self.files()), (2, ["my_aes.sv"]))
        self.assertIn(b"-D RC1000_AP_CORE=NAME", result.stderr)

    def test_unbuilt_shipped_design_gives_build_instructions(self):
        self.shell(
            'mkdir -p bin lib/rc1000/designs && cp "$B/bin/rc1000" bin && '
            'cp "$B/lib/rc1000/designs/aes.so" lib/rc1000/designs',
            B=str(BUILD),
        )
        result = self.rc1000("reproduce", "hls", program=self.folder / "bin/rc1000")
        self.assert_one_line(result, 2, "aes-iterative is not built yet; run ./dev build")

    def test_program_target_depends_only_on_default_design(self):
        needed = self.shell('ninja -C "$B" -t commands rc1000', B=str(BUILD))
        self.assertIn("designs/aes.so", needed)
        self.assertNotIn("designs/aes-", needed)


class CtrModule(ProgramTest):
    def test_the_example_passes_rfc_3686_with_either_core(self):
        for design in ("aes-ctr-module", "aes-ctr-module-hls"):
            result = self.succeed(
                design, program=CTR_MODULE_HOST, env={"RC1000_SET": "check.all=abort"}
            )
            # The RFC's second example, in two segments.
            words = "30000010 5104a106 168a72d9 790d41ee 8edad388 31000010 eb2e1efc 46da57c8"
            self.assertIn(words, " ".join(result.stdout.decode().split()))

    def test_ctr_module_manual_commands_work(self):
        (self.folder / "build").symlink_to(BUILD)
        self.follow((ROOT / "docs/ctr-module.md").read_text())
