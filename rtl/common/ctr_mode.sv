// Counter mode (NIST SP 800-38A, 6.5) around a block cipher.
//
// For each data block, the counter is sent to the cipher, and the block is stored here until its
// key stream arrives. The handshakes are combinational, so this module adds no cycle of latency.
module ctr_mode #(
    parameter int Blocks = 1,        // the maximum number of blocks inside the cipher
    parameter int CounterBits = 128  // the low bits that count, as one big-endian number
) (
    input logic clk_i,
    /* verilator lint_off UNUSEDSIGNAL */  // unused if Blocks is 1
    input logic rst_ni,
    /* verilator lint_on UNUSEDSIGNAL */

    input logic         counter_load_i,
    input logic [127:0] counter_i,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] in_data_i,

    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_data_o,

    output logic         counter_valid_o,
    input  logic         counter_ready_i,
    output logic [127:0] counter_o,

    input  logic         keystream_valid_i,
    output logic         keystream_ready_o,
    input  logic [127:0] keystream_i
);

  logic [127:0] counter_q, waiting_data;

  assign counter_valid_o = in_valid_i;
  assign in_ready_o = counter_ready_i;
  assign counter_o = counter_q;

  assign out_valid_o = keystream_valid_i;
  assign keystream_ready_o = out_ready_i;
  assign out_data_o = waiting_data ^ keystream_i;

  always_ff @(posedge clk_i) begin
    if (counter_load_i) counter_q <= counter_i;
    else if (in_valid_i && in_ready_o) counter_q[CounterBits-1:0] <= counter_q[CounterBits-1:0] + 1'b1;
  end

  if (Blocks == 1) begin : g_register
    always_ff @(posedge clk_i) if (in_valid_i && in_ready_o) waiting_data <= in_data_i;
  end else begin : g_queue
    // The cipher's handshakes prevent overflow and underflow of this queue.
    /* verilator lint_off PINCONNECTEMPTY */
    word_queue #(
        .Width   (128),
        .AddrBits($clog2(Blocks))
    ) u_queue (
        .clk_i,
        .rst_ni,
        .push_i (in_valid_i && in_ready_o),
        .word_i (in_data_i),
        .full_o (),
        .pop_i  (out_valid_o && out_ready_i),
        .word_o (waiting_data),
        .empty_o()
    );
    /* verilator lint_on PINCONNECTEMPTY */
  end

endmodule
