// An example datapath that applies ROT13 to each letter, at one block a clock. The shell moves the
// data. The datapath ignores the key and the counter.
module rot13 #(
    parameter int Lanes = 4
) (
    input logic clk_i,
    input logic rst_ni,

    /* verilator lint_off UNUSEDSIGNAL */
    input  logic                 key_valid_i,
    output logic                 key_ready_o,
    input  logic [          1:0] key_size_i,
    input  logic [        255:0] key_i,
    input  logic [    Lanes-1:0] counter_load_i,
    input  logic [128*Lanes-1:0] counter_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic [    Lanes-1:0] in_valid_i,
    output logic [    Lanes-1:0] in_ready_o,
    input  logic [128*Lanes-1:0] in_data_i,

    output logic [    Lanes-1:0] out_valid_o,
    input  logic [    Lanes-1:0] out_ready_i,
    output logic [128*Lanes-1:0] out_data_o,

    output logic idle_o
);

  function automatic logic [7:0] rotated(input logic [7:0] character);
    logic [7:0] lower;
    lower = character | 8'h20;
    if (lower >= "a" && lower <= "m") rotated = character + 8'd13;
    else if (lower >= "n" && lower <= "z") rotated = character - 8'd13;
    else rotated = character;
  endfunction

  assign key_ready_o = 1'b1;
  assign in_ready_o = ~out_valid_o | out_ready_i;  // each lane is one register

  // No state changes here without a handshake. With a second pipeline stage, idle_o would have to
  // be low while the first stage holds a block.
  assign idle_o = 1'b1;

  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    logic full_q;
    logic [127:0] block_q;

    assign out_valid_o[n] = full_q;
    assign out_data_o[128*n+:128] = block_q;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) full_q <= 1'b0;
      else if (in_ready_o[n]) full_q <= in_valid_i[n];

      if (in_valid_i[n] && in_ready_o[n]) begin
        for (int i = 0; i < 16; i++) block_q[8*i+:8] <= rotated(in_data_i[128*n+8*i+:8]);
      end
    end
  end

endmodule
