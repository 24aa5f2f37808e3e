"""`rc1000 synth`, with the real Yosys."""

import re
import shutil

from harness import ROOT, ProgramTest, has_the_manuals_yosys, slow

BOARD = """
module small_board #(parameter BITS = 1) (
    input mclk_i, vclk_i, rst_ni, control_valid_i, status_ready_i, gpo_i,
    input [3:0] bank_gnt_i, input [127:0] sram_rdata_i, input [7:0] control_data_i,
    output [3:0] bank_req_o, sram_en_o, sram_we_o, output [15:0] sram_be_o,
    output [75:0] sram_addr_o, output reg [127:0] sram_wdata_o,
    output control_ready_o, status_valid_o, gpi_o, idle_o, output reg [7:0] status_data_o);
  assign {bank_req_o, sram_en_o, sram_we_o, sram_be_o, sram_addr_o} = 0;
  assign {control_ready_o, status_valid_o, idle_o} = 0;

  wire middle;
  parity first (sram_rdata_i[3:0], middle);
  parity second ({middle, sram_rdata_i[6:4]}, gpi_o);

  reg [7:0] bytes[0:1023];
  always @(posedge mclk_i) begin
    sram_wdata_o <= 0;
    sram_wdata_o[BITS-1:0] <= sram_rdata_i[BITS-1:0];
    bytes[sram_rdata_i[9:0]] <= control_data_i;
  end
  always @(posedge vclk_i) status_data_o <= bytes[sram_rdata_i[19:10]];
`ifdef SYNTHESIS
  `EXTRA
`endif
endmodule
"""
PARITY = "(* keep_hierarchy *) module parity (input [3:0] a, output y); assign y = ^a; endmodule\n"


class Synth(ProgramTest):
    def build(self, extra):
        """The module parity is found by its file's name. Then the sources are taken away."""
        (self.folder / "src").mkdir()
        self.write("src/board.v", BOARD.encode())
        self.write("src/parity.v", PARITY.encode())
        options = ("--top=small_board", "-GBITS=37", f"-DEXTRA={extra}", "--out=aes.so")
        self.succeed("design", "build", "src/board.v", *options)
        shutil.rmtree(self.folder / "src")

    def test_design_file_without_sources_gives_expected_counts(self):
        self.build("")
        temporary = self.folder / "a folder; of its own"
        temporary.mkdir()
        # 8 Kib of RAM are two of the Virtex-E's blocks, and one of the others'.
        for family, rams, fits in (("Virtex-E", 2, True), ("xc7", 1, None)):
            result = self.json(
                "synth", "aes.so", "--family", family, env={"TMPDIR": str(temporary)}
            )
            counts = [result[name] for name in ("luts", "flip_flops", "block_rams", "lut_depth")]
            self.assertEqual((counts, result["fits_xcv2000e"]), ([2, 37, rams, 2], fits))
            parts = [(p["module"], p["level"], p["copies"], p["luts"]) for p in result["parts"]]
            self.assertEqual(parts, [("small_board", 0, 1, 2), ("parity", 1, 2, 1)])
            self.assertEqual(result["published"], [])
        self.assertEqual(list(temporary.iterdir()), [])

    def test_yosys_error_reports_user_file_and_line(self):
        self.build("wire wire")
        line = BOARD.splitlines().index("  `EXTRA") + 1
        self.assert_one_line(self.rc1000("synth", "./aes.so"), 1, f"board.v:{line}: syntax error")

    def test_bad_usage_and_missing_yosys_are_reported(self):
        self.assert_one_line(self.rc1000("synth"), 2, "name a design")
        self.assert_one_line(self.rc1000("synth", "aes-unroled2"), 2, "did you mean aes-unrolled2?")
        self.assert_one_line(self.rc1000("synth", "aes", "--family=ice40"), 2, "choose virtex-e")
        self.assert_one_line(self.rc1000("synth", "aes", env={"PATH": ""}), 1, "the package yosys")

    @slow
    def test_the_commands_in_the_manual_page_on_exploration_work(self):
        page = (ROOT / "docs/exploration.md").read_text()
        if not has_the_manuals_yosys():
            page = re.sub(r"(?m)^(shell_top +1) +\d+", r"\1 ...", page)  # its count of LUTs
        self.follow(page)
