// Passes a valid/ready handshake, and inserts seeded random stalls (fpga.backpressure). A stall
// starts only after a transfer, so valid_o never drops before ready_i.
module rc1000_stall #(
    parameter logic [31:0] Salt = 0  // gives each instance a different sequence
) (
    input logic clk_i,
    input logic reset_i,
    // {seed, probability of a stall in units of 2 ** -16}. Synthesis ties it to zero.
    input logic [47:0] stalls_i,
    input logic hold_i,  // stalls after the next transfer, for as long as it is high

    input  logic valid_i,
    output logic ready_o,
    output logic valid_o,
    input  logic ready_i
);

  function automatic logic [31:0] xorshift(input logic [31:0] bits);
    xorshift = bits ^ (bits << 13);
    xorshift = xorshift ^ (xorshift >> 17);
    xorshift = xorshift ^ (xorshift << 5);
  endfunction

  logic [31:0] random_q;
  logic open_q;

  assign valid_o = valid_i && open_q;
  assign ready_o = ready_i && open_q;

  // A stall lasts while valid_i is high. The state is constant otherwise, and while ready_i is the
  // only obstacle, so that a waiting design is idle.
  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      random_q <= (stalls_i[47:16] ^ (Salt * 32'h9E3779B9)) | 32'd1;
      open_q   <= stalls_i[15:0] == 0;
    end else if (valid_i && (!open_q || ready_i)) begin
      if (stalls_i[15:0] != 0 && !hold_i) random_q <= xorshift(random_q);
      open_q <= !hold_i && random_q[31:16] >= stalls_i[15:0];
    end
  end

endmodule
