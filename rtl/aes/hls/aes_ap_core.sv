// AES-128 with the control logic that Vivado HLS generated for Homsirikamol and Gaj. This module
// imitates that logic; it is not compiler output.
//
// The rounds are those of aes_family_core. A call adds one state before the loop and one after it,
// and cannot start in the cycle in which the previous call ends. The interval between blocks is
// therefore the latency plus one, whereas the hand-written core's interval is its latency minus
// one.
(* keep_hierarchy *)
module aes_ap_core #(
    parameter int Unrolling = 1
) (
    input  logic ap_clk,
    input  logic ap_rst,
    input  logic ap_start,
    output logic ap_done,
    output logic ap_idle,
    output logic ap_ready,

    input  logic [127:0] plaintext,
    input  logic [127:0] key,
    output logic [127:0] ap_return
);

  localparam logic [1:0] Entry = 2'd0, Loop = 2'd1, Exit = 2'd2;

  logic [1:0] state_q;
  logic [127:0] result;
  logic finished;

  assign ap_idle  = state_q == Entry && !ap_start;
  assign ap_done  = state_q == Exit;
  assign ap_ready = state_q == Exit;

  aes_rounds #(.Unrolling(Unrolling)) u_rounds (
      .clk_i     (ap_clk),
      .enable_i  (state_q == Entry && ap_start || state_q == Loop),
      .again_i   (state_q == Loop),
      .block_i   (plaintext),
      .key_i     (key),
      .block_o   (result),
      .finished_o(finished)
  );

  always_ff @(posedge ap_clk) begin
    if (ap_rst) state_q <= Entry;
    else if (state_q == Entry) state_q <= ap_start ? Loop : Entry;
    else if (state_q == Loop) state_q <= finished ? Exit : Loop;
    else state_q <= Entry;

    if (state_q == Loop && finished) ap_return <= result;
  end

endmodule
