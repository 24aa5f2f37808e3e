// One round of Serpent. It ends by adding the next round's key, so that the last of the 33 keys
// needs no extra cycle.
module serpent_round (
    input  logic [  4:0] round_i,
    input  logic [127:0] state_i,
    input  logic [127:0] key_i,
    output logic [127:0] state_o
);

  `include "finalist_words.svh"

  function automatic logic [127:0] linear_transformation(input logic [127:0] words);
    logic [31:0] x0, x1, x2, x3;
    x0 = rotl(words[31:0], 13);
    x2 = rotl(words[95:64], 3);
    x1 = rotl(words[63:32] ^ x0 ^ x2, 1);
    x3 = rotl(words[127:96] ^ x2 ^ (x0 << 3), 7);
    linear_transformation = {x3, rotl(x2 ^ x3 ^ (x1 << 7), 22), x1, rotl(x0 ^ x1 ^ x3, 5)};
  endfunction

  logic [127:0] substituted;

  serpent_substitution u_substitution (.number_i(round_i[2:0]), .words_i(state_i), .words_o(substituted));

  assign state_o = (round_i == 5'd31 ? substituted : linear_transformation(substituted)) ^ key_i;

endmodule
