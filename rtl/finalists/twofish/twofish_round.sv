// One Feistel round of Twofish. Its key-dependent S-boxes are computed, so no table has to be filled.
module twofish_round (
    input  logic [  1:0] key_size_i,
    input  logic [127:0] sbox_key_i,
    input  logic [127:0] state_i,
    input  logic [ 63:0] key_i,
    output logic [127:0] state_o
);

  `include "finalist_words.svh"

  logic [31:0] a, b, c, d, x, y, f0, f1;

  assign {d, c, b, a} = state_i;

  twofish_h u_g0 (.key_size_i, .list_i(sbox_key_i), .word_i(a), .word_o(x));
  twofish_h u_g1 (.key_size_i, .list_i(sbox_key_i), .word_i(rotl(b, 8)), .word_o(y));

  assign f0 = x + y + key_i[31:0];
  assign f1 = x + (y << 1) + key_i[63:32];
  assign state_o = {b, a, rotl(d, 1) ^ f1, rotl(c ^ f0, 31)};

endmodule
