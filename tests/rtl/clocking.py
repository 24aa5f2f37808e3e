"""Usage: clocking.py SEED FILE

Writes a datapath with 16 registers, each with a random choice of clock, edge and reset. At every
rising edge it prints its inputs and those registers. tests/sw/sdk/test_clocking.py replays that.
"""

import random
import sys
from pathlib import Path

CLOCKS = (
    "clk_i",
    "inverted_clk",
    "latch_gated_clk",
    "flop_gated_clk",
    "or_gated_clk",
    "glitchy_clk",
    "half_clk",
    "quarter_clk",
)
# Maps each reset to its active level.
RESETS = {
    "rst_ni": 0,
    "inverted_rst": 1,
    "synchronised_rst_n": 0,
    "synchronised_rst": 1,
    "soft_rst_n": 0,
    "power_on_rst": 1,
}

HEAD = """module odd_clocks (
    input logic clk_i, rst_ni, key_valid_i, counter_load_i, in_valid_i, out_ready_i,
    input logic [1:0] key_size_i, input logic [255:0] key_i,
    input logic [127:0] counter_i, in_data_i,
    output logic key_ready_o, in_ready_o, out_valid_o, idle_o, output logic [127:0] out_data_o);
  assign {key_ready_o, idle_o, out_valid_o, in_ready_o} = {2'b10, in_valid_i, out_ready_i};
  wire moves = in_valid_i && out_ready_i;
  wire [7:0] data = in_valid_i ? in_data_i[7:0] : 8'd0;
  always @(posedge clk_i)
    $display("edge %h %h", {rst_ni, in_valid_i, out_ready_i, data}, out_data_o);

  logic [1:0] sync_q;
  logic soft_q;
  logic power_on_rst;
  /* verilator lint_off INITIALDLY */
  initial power_on_rst <= 1;  // so that Icarus has started every process by then
  always @(posedge clk_i or negedge rst_ni)
    if (!rst_ni) sync_q <= 0; else sync_q <= {sync_q[0], 1'b1};
  always @(posedge clk_i or negedge rst_ni) if (!rst_ni) soft_q <= 0; else soft_q <= data[3:0] == 5;
  always @(posedge clk_i) power_on_rst <= !rst_ni;
  wire inverted_rst = !rst_ni;
  wire synchronised_rst_n = sync_q[1];
  wire synchronised_rst = !sync_q[1];
  wire soft_rst_n = rst_ni && !soft_q;

  logic open_q, enable_q, half_clk, quarter_clk;
  always_latch if (!clk_i) open_q = moves;
  always @(negedge clk_i or negedge rst_ni) if (!rst_ni) enable_q <= 0; else enable_q <= moves;
  always @(posedge clk_i or negedge rst_ni) if (!rst_ni) half_clk <= 0; else half_clk <= !half_clk;
  always @(posedge half_clk or negedge synchronised_rst_n)
    if (!synchronised_rst_n) quarter_clk <= 0; else quarter_clk <= !quarter_clk;
  wire inverted_clk = !clk_i;
  wire latch_gated_clk = clk_i & open_q;
  wire flop_gated_clk = clk_i & enable_q;
  wire or_gated_clk = clk_i | !sync_q[0];
  wire glitchy_clk = clk_i & in_valid_i;
"""


def register(number, clock, choose):
    name, first = f"r{number}_q", f"8'd{choose.randrange(1, 256)}"
    step = (
        f"{name} <= {name} * 8'd{4 * choose.randrange(64) + 1} + 8'd{choose.randrange(1, 256, 2)};"
    )
    text = f"  assign out_data_o[{8 * number} +: 8] = {name};\n"
    # With no reset, only a rising edge of a clock that starts low is free of races at power-up.
    if clock in ("clk_i", "latch_gated_clk", "glitchy_clk") and number >= len(CLOCKS):
        return f"  logic [7:0] {name} = {first};\n  always @(posedge {clock}) {step}\n{text}"
    reset = choose.choice(list(RESETS))
    # This reset ends in the time step of an edge of a divided clock, which is a race.
    if clock in ("half_clk", "quarter_clk") and reset == "soft_rst_n":
        reset = "rst_ni"
    edge, test = ("posedge", reset) if RESETS[reset] else ("negedge", f"!{reset}")
    events = f"{choose.choice(('posedge', 'negedge'))} {clock} or {edge} {reset}"
    return (
        f"  logic [7:0] {name};\n"
        f"  always @({events}) if ({test}) {name} <= {first}; else {step}\n{text}"
    )


def design(seed):
    choose = random.Random(seed)
    registers = (register(number, clock, choose) for number, clock in enumerate(2 * CLOCKS))
    return HEAD + "".join(registers) + "endmodule\n"


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(design(int(sys.argv[1])))
