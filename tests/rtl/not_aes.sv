// A one-lane datapath that declares AES but only inverts its data. A block or a key that starts
// with 0xdead000N makes it fail: N = 1 to 3 stops the simulation, and 4 to 7 breaks the handshakes.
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

  logic [31:0] mark;

  assign mark = in_data_i[127:96];
  assign key_ready_o = key_i[255:224] != 32'hdead0007;
  assign in_ready_o = out_ready_i && mark != 32'hdead0004 && mark != 32'hdead0006;
  assign out_valid_o = in_valid_i && mark != 32'hdead0004 && mark != 32'hdead0005;
  assign out_data_o = ~in_data_i;
  assign idle_o = 1'b0;

  always @(posedge clk_i) begin
    if (rst_ni && in_valid_i) begin
      if (mark == 32'hdead0001) $fatal(1, "a poisoned block");
      if (mark == 32'hdead0002) $finish;
      assert (mark != 32'hdead0003);
    end
  end

endmodule
