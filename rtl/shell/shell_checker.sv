// Stops the simulation if the datapath hangs, outputs more blocks than it received, or asserts
// idle_o while busy. The shell's C++ model (models/fpga/shell) makes the same checks. This module
// is empty without RC1000_CHECKS.
module shell_checker #(
    parameter int Lanes = 4
) (
    input logic clk_i,
    input logic rst_ni,

    input logic             idle_i,
    input logic [Lanes-1:0] counter_load_i,
    input logic             key_valid_i,
    input logic             key_ready_i,
    input logic [Lanes-1:0] in_valid_i,
    input logic [Lanes-1:0] in_ready_i,
    input logic [Lanes-1:0] out_valid_i,
    input logic [Lanes-1:0] out_ready_i
);

`ifdef RC1000_CHECKS
  localparam logic [31:0] Timeout = 65536;  // core clocks

  logic [Lanes-1:0] taken, given;
  logic [31:0] waited = 0;
  int held[Lanes];  // blocks inside each lane
  int held_in_all;

  assign taken = in_valid_i & in_ready_i;
  assign given = out_valid_i & out_ready_i;

  /* verilator lint_off BLKSEQ */
  always @(posedge clk_i) begin
    waited = waited + 1;
    if (rst_ni !== 1'b1) begin
      waited = 0;
      held_in_all = 0;
      for (int n = 0; n < Lanes; n++) held[n] = 0;
    end else if ((taken | given) != '0) begin
      waited = 0;
      for (int n = 0; n < Lanes; n++) begin
        held[n] = held[n] + 32'(taken[n]) - 32'(given[n]);
        held_in_all = held_in_all + 32'(taken[n]) - 32'(given[n]);
        if (held[n] < 0) $fatal(1, "lane %0d gave out more blocks than it took in", n);
      end
    end else if (key_valid_i ? key_ready_i : in_valid_i == '0 && held_in_all == 0) begin
      waited = 0;
    end else if (waited >= Timeout) begin
      if (key_valid_i) $fatal(1, "key_ready_o has been low for %0d core clocks", Timeout);
      for (int n = 0; n < Lanes; n++) begin
        if (held[n] > 0) begin
          $fatal(1, "lane %0d holds %0d of its blocks, and out_valid_o has been low for %0d core clocks",
                 n, held[n], Timeout);
        end else if (in_valid_i[n]) begin
          $fatal(1, "lane %0d is offered a block, and in_ready_o has been low for %0d core clocks", n,
                 Timeout);
        end
      end
    end
  end
  /* verilator lint_on BLKSEQ */

  logic was_idle_q = 1'b0;
  logic [3*Lanes-1:0] before_q;

  always @(posedge clk_i) begin
    was_idle_q <= rst_ni && idle_i && !key_valid_i && (counter_load_i | taken | given) == '0;
    if (idle_i) before_q <= {in_valid_i, out_ready_i, out_valid_i};
    if (was_idle_q && rst_ni && {in_valid_i, out_ready_i} == before_q[3*Lanes-1:Lanes] &&
        out_valid_i != before_q[Lanes-1:0]) begin
      $fatal(1, "out_valid_o changed by itself while idle_o was high; %s",
             "hold idle_o low while a block is on its way");
    end
  end
`endif

endmodule
