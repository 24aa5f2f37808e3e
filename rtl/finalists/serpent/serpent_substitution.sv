// 32 copies of the selected S-box. Copy n substitutes bit n of all four words.
module serpent_substitution (
    input  logic [  2:0] number_i,
    input  logic [127:0] words_i,
    output logic [127:0] words_o
);

  for (genvar n = 0; n < 32; n++) begin : g_slice
    serpent_sbox u_sbox (
        .number_i,
        .data_i({words_i[96+n], words_i[64+n], words_i[32+n], words_i[n]}),
        .data_o({words_o[96+n], words_o[64+n], words_o[32+n], words_o[n]})
    );
  end

endmodule
