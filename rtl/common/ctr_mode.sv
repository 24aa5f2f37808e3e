// Counter mode (NIST SP 800-38A, 6.5) round a block cipher that holds one block at a time.
//
// Each data block that arrives sends the counter into the cipher and waits here for its key
// stream. The counter is one 128-bit big-endian number. The handshakes pass straight through, so
// the mode adds no cycle to the cipher's own.
module ctr_mode (
    input logic clk_i,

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

  logic [127:0] counter_q, data_q;

  assign counter_valid_o = in_valid_i;
  assign in_ready_o = counter_ready_i;
  assign counter_o = counter_q;

  assign out_valid_o = keystream_valid_i;
  assign keystream_ready_o = out_ready_i;
  assign out_data_o = data_q ^ keystream_i;

  always_ff @(posedge clk_i) begin
    if (counter_load_i) begin
      counter_q <= counter_i;
    end else if (in_valid_i && in_ready_o) begin
      counter_q <= counter_q + 128'd1;
      data_q <= in_data_i;
    end
  end

endmodule
