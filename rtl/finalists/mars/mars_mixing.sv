// A round of MARS's forward or backward mixing. Both directions use the same four S-box look-ups.
module mars_mixing (
    input  logic         backwards_i,
    input  logic [  1:0] round_i,
    input  logic [127:0] words_i,
    output logic [127:0] words_o
);

  `include "finalist_words.svh"

  logic [31:0] a, b, c, d, reduced, indices, forward_b, forward_d;

  assign {d, c, b, a} = words_i;
  assign reduced = a - (round_i == 2'd2 ? d : round_i == 2'd3 ? b : 32'd0);

  // Forwards, the even bytes of A go to S0 and the odd ones to S1. Backwards, it is the reverse.
  assign indices = backwards_i ? {reduced[23:16], reduced[31:24], reduced[7:0], reduced[15:8]} : a;

  for (genvar n = 0; n < 4; n++) begin : g_box
    logic [31:0] word;

    mars_sbox #(.First(256 * (n % 2)), .AddrBits(8)) u_sbox (.index_i(indices[8*n+:8]), .word_o(word));
  end

  assign forward_b = (b ^ g_box[0].word) + g_box[1].word;
  assign forward_d = d ^ g_box[3].word;

  always_comb begin
    if (backwards_i) begin
      words_o = {(d - g_box[3].word) ^ g_box[0].word, c - g_box[2].word, b ^ g_box[1].word, rotl(reduced, 24)};
    end else begin
      words_o = {
        forward_d,
        c + g_box[2].word,
        forward_b,
        rotl(a, 8) + (round_i == 2'd0 ? forward_d : round_i == 2'd1 ? forward_b : 32'd0)
      };
    end
  end

endmodule
