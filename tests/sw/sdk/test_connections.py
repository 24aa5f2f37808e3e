"""What `rc1000 design build` makes of a top module's ports. Nothing is compiled."""

import re
import sys
import unittest
from pathlib import Path

from harness import ROOT

sys.path.insert(0, str(ROOT / "cmake/package"))
from rc1000_verilate.connections import connect, doubts
from rc1000_verilate.descriptions import summary
from rc1000_verilate.ports import Direction, Port
from rc1000_verilate.request import Request
from rc1000_verilate.workspace import DesignError


def ports(inputs, outputs):
    """A port is NAME, NAME:BITS, or NAME:BITS:LOWEST_INDEX."""
    found = []
    for direction, text in ((Direction.INPUT, inputs), (Direction.OUTPUT, outputs)):
        for name, *numbers in (word.split(":") for word in text.split()):
            width, low = (*map(int, numbers), 0, 0)[:2] if numbers else (1, 0)
            found.append(Port(name, direction, width, low_index=low))
    return found


def described(inputs, outputs, verilog="", **options):
    request = Request("core", "core", Path(), Path(), **options)
    return re.sub(r"\s+", " ", summary(connect(request, ports(inputs, outputs), verilog)))


def spelled(pattern, signals):
    return " ".join(pattern.format(*word.partition(":")) for word in signals.split())


LITE_IN = "awvalid awaddr:8 wvalid wdata:32 bready arvalid araddr:8 rready"
LITE_OUT = "awready wready bvalid arready rvalid rdata:32"
WISHBONE = ("clk cyc_i stb_i we_i dat_i:{0} adr_i:{1} {2}", "ack_o dat_o:{0}")


class Connections(unittest.TestCase):
    def assert_error(self, text, *arguments, **options):
        with self.assertRaises(DesignError) as caught:
            described(*arguments, **options)
        self.assertIn(text, str(caught.exception))

    def test_the_usual_spellings_of_a_bus(self):
        for pattern, name in (
            ("s_axil_{}{}{}", "s_axil"),
            ("{}{}{}", "axil_slave"),
            ("cfg_{}_i{}{}", "cfg"),
            ("{}_0{}{}", "0"),
        ):
            for case in (str.lower, str.upper):
                signals = (case(spelled(pattern, side)) for side in (LITE_IN, LITE_OUT))
                text = described(f"clk {next(signals)}", next(signals)).lower()
                self.assertIn(f"slave {name}: axi4-lite, 32 bits, at offsets 0x0 to 0xff", text)
                self.assertNotIn("puts", text)

    def test_chisel_and_spinalhdl_names(self):
        text = described(
            "clock reset io_m_ar_ready io_m_r_valid io_m_r_bits_data:64 io_m_r_payload_last",
            "io_m_ar_valid io_m_ar_bits_addr:32 io_m_r_ready",
        )
        self.assertEqual(text, "Clock clock Reset reset (active high) Master io_m: AXI4, 64 bits ")

    def test_direction_prefixes_do_not_join_or_split_buses(self):
        text = described("clk i_tvalid i_tdata:8 o_tready", "i_tready o_tvalid o_tdata:16 o_tlast")
        self.assertRegex(
            text, "Stream in i: .* 8 bits, no TLAST Stream out o: .* 16 bits, no TKEEP"
        )
        text = described(
            "clk I_ACK_I I_DAT_I:32 D_ACK_I D_DAT_I:32", "I_CYC_O I_ADR_O:32 D_CYC_O D_ADR_O:30"
        )
        self.assertRegex(
            text, "Master I: Wishbone classic, 32 bits, byte .* Master D: .* words of 4 bytes"
        )

    def test_concatenated_buses_are_separated(self):
        text = described("clk s_tvalid:3 s_tdata:48 s_tuser:3", "s_tready:3")
        self.assertEqual(re.findall(r"in (s\d): AXI4-Stream, 16 bits", text), ["s0", "s1", "s2"])
        self.assertIn("Inputs s_tuser[3]", text)

    def test_the_offset_of_a_register(self):
        for bits, address, extra, options, last_offset in (
            (32, "4", "", {}, 0xF),
            (32, "4", "", {"word_addresses": True}, 0x3F),
            (32, "4:2", "", {}, 0x3F),
            (64, "4", "", {"word_addresses": True}, 0x7F),
            (8, "3", "", {}, 0x1F),
            (16, "3", "sel_i:2", {}, 0xF),
            (16, "3", "", {}, 0x1F),
        ):
            sides = (side.format(bits, address, extra) for side in WISHBONE)
            self.assertRegex(described(*sides, **options), f"0x0 to {last_offset:#x}\\b")

    def test_resets_and_their_polarities(self):
        for names, level in (
            ("rst reset b_rst areset wb_rst_i sys_rst i_reset ap_rst", "high"),
            ("rst_n rstn resetn ARESETn PRESETn rst_ni nrst nReset res_n reset_b ap_rst_n", "low"),
        ):
            for name in names.split():
                self.assertIn(f"Reset {name} (active {level})", described(f"clk {name}", "q"))
        self.assertIn("Inputs fifo_rst_n, clk_en", described("clk rst fifo_rst_n clk_en", "q"))

    def test_interrupts(self):
        outputs = "irq wb_inta_o done_irq irq_n:4 irq_ack int_part:8 print trap"
        found = (
            "irq (active high), wb_inta_o (active high), done_irq (active high), irq_n (active low)"
        )
        self.assertIn(f"Interrupt {found} Inputs irq_in", described("clk irq_in", outputs))
        self.assertIn(
            "Interrupt trap (active high) Out", described("clk", outputs, interrupts=["trap"])
        )

    def test_a_private_handshake_is_ports_unless_an_option_makes_it_a_stream(self):
        sides = (
            "clk a_stb a:8 in_valid in_data:8 out_ready",
            "a_ack in_ready out_valid out_data:8",
        )
        self.assertNotIn("Stream", described(*sides))
        text = described(*sides, buses=["axis:in", "AXIS: out_"])
        self.assertRegex(text, r"Stream in in: .* Stream out out: .* Inputs a_stb, a\[8\]")

    def test_names_that_resemble_other_signals(self):
        inputs, outputs = (spelled("m_axi_a_{}{}{}", side) for side in (LITE_OUT, LITE_IN))
        self.assertIn("Master m_axi_a: AXI4-Lite", described(f"clk {inputs}", outputs))
        text = described(
            "clk i_valid i_data:8 i_ready", "o_ready o_valid o_data:8", buses=["axis:i_", "axis:o_"]
        )
        self.assertEqual(
            (text.count("Stream in"), text.count("Stream out"), "TREADY" in text), (1, 1, False)
        )
        text = described(
            "clk wb_m2s_cyc wb_m2s_adr:8 wb_m2s_wr_data:32", "wb_s2m_ack wb_s2m_rd_data:32"
        )
        self.assertRegex(text, "Slave wb: Wishbone classic, 32 bits.* 0xff $")
        self.assertIn("rst_a (active high), rst_b (active high)", described("clk rst_a rst_b", "q"))
        text = described("clk rst preset data_in:8", "int_mode int_req_n cycle:32 data_out:8")
        self.assertIn(
            "Interrupt int_req_n (active low) Inputs preset, data_in[8] Outputs int_m", text
        )
        self.assertIn("Inputs cycle[32]", described("clk cycle:32 data_in:8", "data_out:8"))

    def test_a_doubtful_connection_gets_a_warning(self):
        verilog = "always @(posedge tick) if (!rst)"
        found = ports("clk rst tick in_valid in_data:8", "in_ready")
        text = doubts(connect(Request("core", "core", Path(), Path()), found, verilog), verilog)
        for option in ("--reset rst=low", "--clock tick", "--bus axis:in_"):
            self.assertIn(option, text)

    def test_ties(self):
        ties = ["a=0x1_F", "b = 8'hff", "c='1", "RX=tx", "d=-1", "e=010"]
        text = described("clk a:8 b:8 c:3 rx d:4 e:4", "tx", ties=ties)
        self.assertIn("Tied a=0x1f, b=0xff, c=0x7, rx=tx, d=0xf, e=0xa", text)

    def test_an_ambiguous_case_shows_the_option_to_add(self):
        self.assert_error("Add --clock rx_clk --clock tx_clk", "rx_clk tx_clk", "q")
        self.assertIn("Clock tx_clk", described("rx_clk tx_clk", "q", clocks=["tx_clk"]))
        self.assert_error("as in --clock phi", "en phi", "q", "always @(posedge phi)")
        self.assert_error("Add --reset reset=low or", "clk reset", "q", "or negedge reset)")
        self.assert_error("no port is its BVALID", "clk s_awvalid s_wvalid s_wdata:8", "s_awready")
        self.assert_error("add --bus none:s", "clk s_awvalid s_wvalid s_wdata:8", "s_awready")
        self.assertIn(
            "Inputs s_awvalid", described("clk s_awvalid s_wvalid", "q", buses=["none:s"])
        )

    def test_a_wrong_option_is_rejected(self):
        for text, options in (
            ("has no port clock. Its inputs are: clk, d", {"clocks": ["clock"]}),
            ("d has 4 bits, not 1", {"clocks": ["d"]}),
            ("is not NAME=low or NAME=high", {"resets": ["clk"]}),
            ("d is not an output", {"interrupts": ["d"]}),
            ("does not fit in 4 bits", {"ties": ["d=16"]}),
            ("neither a number nor a port", {"ties": ["d=1x"]}),
            ("d has 4 bits, and q 1", {"ties": ["d=q"]}),
            ("KIND is one of", {"buses": ["ahb:d"]}),
            ("matches no bus", {"buses": ["apb:s"]}),
        ):
            self.assert_error(text, "clk d:4", "q", **options)
