// One round of RC6. Only the low half of each product is needed.
module rc6_round (
    input  logic [127:0] state_i,
    input  logic [ 63:0] key_i,
    output logic [127:0] state_o
);

  `include "finalist_words.svh"

  logic [31:0] a, b, c, d, t, u;

  assign {d, c, b, a} = state_i;
  assign t = rotl(b * {b[30:0], 1'b1}, 5);
  assign u = rotl(d * {d[30:0], 1'b1}, 5);
  assign state_o = {rotl(a ^ t, u[4:0]) + key_i[31:0], d, rotl(c ^ u, t[4:0]) + key_i[63:32], b};

endmodule
