// The handshake of one access to a design's Wishbone slave. A classic cycle holds STB until it is
// terminated, and a pipelined cycle only until STALL is low.
module rc1000_wishbone_master #(
    parameter bit Pipelined = 0
) (
    input logic clk_i,
    input logic reset_i,

    input  logic start_i,
    output logic finish_o,

    output logic cyc_o,
    output logic stb_o,
    input  logic stall_i,
    input  logic terminate_i  // ACK, ERR or RTY
);

  assign finish_o = cyc_o && terminate_i;

  always_ff @(posedge clk_i) begin
    if (reset_i || finish_o) {cyc_o, stb_o} <= 2'b00;
    else if (start_i) {cyc_o, stb_o} <= 2'b11;
    else if (Pipelined && !stall_i) stb_o <= 1'b0;
  end

endmodule
