// Calls a function with the block-level handshake of Vivado and Vitis HLS, ap_ctrl_hs, for each
// block of a stream. It makes one call at a time, and adds no latency.
//
// The callee may read its argument until ap_ready, and its result is valid only during ap_done. The
// argument and the result therefore each have a register here, which is bypassed in the first cycle.
module ap_caller (
    input logic clk_i,
    input logic rst_ni,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] in_block_i,

    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_block_o,

    output logic idle_o,  // no state changes until the next handshake

    output logic         ap_start,
    input  logic         ap_done,
    input  logic         ap_idle,
    input  logic         ap_ready,
    output logic [127:0] argument,
    input  logic [127:0] ap_return
);

  logic starting_q;  // until ap_ready
  logic running_q;  // until ap_done
  logic holding_q;  // until the result is taken
  logic [127:0] argument_q, result_q;
  logic takes;

  assign out_valid_o = holding_q || running_q && ap_done;
  assign out_block_o = holding_q ? result_q : ap_return;

  assign in_ready_o = !starting_q && (out_valid_o ? out_ready_i : !running_q);
  assign takes = in_valid_i && in_ready_o;
  assign ap_start = takes || starting_q;
  assign argument = starting_q ? argument_q : in_block_i;

  assign idle_o = ap_idle && !starting_q && !running_q;

  always_ff @(posedge clk_i) begin
    starting_q <= rst_ni && ap_start && !ap_ready;
    running_q  <= rst_ni && (takes || running_q && !ap_done);
    holding_q  <= rst_ni && out_valid_o && !out_ready_i;
    if (takes) argument_q <= in_block_i;
    if (running_q && ap_done) result_q <= ap_return;
  end

endmodule
