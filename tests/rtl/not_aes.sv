// A one-lane datapath that claims to be AES and only inverts its data. It stops the simulation,
// each way that RTL can, when a block starts with one of three marks.
module not_aes (
    input logic clk_i,
    input logic rst_ni,

    /* verilator lint_off UNUSEDSIGNAL */
    input logic         key_valid_i,
    input logic [  1:0] key_size_i,
    input logic [255:0] key_i,
    input logic         counter_load_i,
    input logic [127:0] counter_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic         key_ready_o,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] in_data_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_data_o,
    output logic         idle_o
);

  assign key_ready_o = 1'b1;
  assign in_ready_o = out_ready_i;
  assign out_valid_o = in_valid_i;
  assign out_data_o = ~in_data_i;
  assign idle_o = 1'b0;

  always @(posedge clk_i) begin
    if (rst_ni && in_valid_i) begin
      if (in_data_i[127:96] == 32'hdead0001) $fatal(1, "a poisoned block");
      if (in_data_i[127:96] == 32'hdead0002) $finish;
      assert (in_data_i[127:96] != 32'hdead0003);
    end
  end

endmodule
