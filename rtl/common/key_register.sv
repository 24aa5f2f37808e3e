// The key register of a datapath whose cores compute their round keys on the fly. The 128-bit key
// is usable from the edge after it is accepted.
module key_register (
    input logic clk_i,
    input logic rst_ni,

    input  logic         key_valid_i,
    output logic         key_ready_o,
    /* verilator lint_off UNUSEDSIGNAL */  // a key of 128 bits is the upper half
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic         key_usable_o,
    output logic [127:0] key_o
);

  assign key_ready_o = 1'b1;

  always_ff @(posedge clk_i) begin
    if (key_valid_i) key_o <= key_i[255:128];
    key_usable_o <= rst_ni && (key_usable_o || key_valid_i);
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni && key_valid_i) assert (key_size_i == 2'd0) else $error("the key is not 128 bits long");
  end
`endif

endmodule
