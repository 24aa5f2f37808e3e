// Wraps an AES core from Polyphony, a Python-to-Verilog compiler, in ap_ctrl_hs (the block-level
// handshake of Vivado HLS). The wrapper adds no latency.
//
// Polyphony's `ready` is an input that starts a call and samples its arguments in the same cycle.
// With `accept` tied high, its `valid` lasts one cycle, in which the next call may start.
(* keep_hierarchy *)
module polyphony_core #(
    parameter bit Naive = 0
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

  logic running_q, valid;

  assign ap_done  = running_q && valid;  // a reset does not clear `valid`
  assign ap_ready = ap_start && (!running_q || valid);
  assign ap_idle  = !running_q && !ap_start;

  always_ff @(posedge ap_clk) running_q <= !ap_rst && (ap_ready || running_q && !valid);

  if (Naive) begin : g_naive
    naive_i128i128 u_function (
        .clk                        (ap_clk),
        .rst                        (ap_rst),
        .naive_i128i128_in_key      (key),
        .naive_i128i128_in_plaintext(plaintext),
        .naive_i128i128_ready       (ap_ready),
        .naive_i128i128_accept      (1'b1),
        .naive_i128i128_out_0       (ap_return),
        .naive_i128i128_valid       (valid)
    );
  end else begin : g_restructured
    restructured_i128i128 u_function (
        .clk                               (ap_clk),
        .rst                               (ap_rst),
        .restructured_i128i128_in_key      (key),
        .restructured_i128i128_in_plaintext(plaintext),
        .restructured_i128i128_ready       (ap_ready),
        .restructured_i128i128_accept      (1'b1),
        .restructured_i128i128_out_0       (ap_return),
        .restructured_i128i128_valid       (valid)
    );
  end

endmodule
