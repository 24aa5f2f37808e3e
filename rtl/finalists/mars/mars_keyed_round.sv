// A keyed round of MARS's cryptographic core. The E-function computes three words from the state
// word A, and they are combined with the state words B, C and D.
module mars_keyed_round (
    input  logic         backwards_i,  // in the last eight rounds, B and D swap roles
    input  logic [ 63:0] key_i,        // the low word is added, and the high one multiplies
    input  logic [127:0] words_i,
    output logic [127:0] words_o
);

  `include "finalist_words.svh"

  logic [31:0] a, b, c, d, sum, product, looked_up, product5, left, middle, right;

  assign {d, c, b, a} = words_i;
  assign sum = a + key_i[31:0];
  assign product = rotl(a, 13) * key_i[63:32];

  mars_sbox u_sbox (.index_i(sum[8:0]), .word_o(looked_up));

  assign product5 = rotl(product, 5);
  assign right = rotl(product, 10);
  assign middle = rotl(sum, product5[4:0]);
  assign left = rotl(looked_up ^ product5 ^ right, right[4:0]);

  assign words_o = {
    backwards_i ? d + left : d ^ right, c + middle, backwards_i ? b ^ right : b + left, rotl(a, 13)
  };

endmodule
