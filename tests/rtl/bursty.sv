// A one-lane test datapath with no cipher. It accepts eight blocks, and then outputs them in a
// burst. The burst is faster than a bank, so this datapath sees back-pressure, unlike a
// single-block core.
module bursty (
    input logic clk_i,
    input logic rst_ni,

    /* verilator lint_off UNUSEDSIGNAL */
    input  logic         key_valid_i,
    output logic         key_ready_o,
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,
    input  logic         counter_load_i,
    input  logic [127:0] counter_i,
    input  logic [127:0] in_data_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic         in_valid_i,
    output logic         in_ready_o,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_data_o,
    output logic         idle_o
);

  logic [3:0] count_q;  // 0 to 7 during input, 8 to 15 during output

  assign key_ready_o = 1'b1;
  assign in_ready_o = !count_q[3];
  assign out_valid_o = count_q[3];
  assign out_data_o = '0;
  assign idle_o = 1'b1;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) count_q <= '0;
    else if (count_q[3] ? out_ready_i : in_valid_i) count_q <= count_q + 4'd1;
  end

endmodule
