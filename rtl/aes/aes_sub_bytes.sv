// SubBytes (FIPS 197, 5.1.1): 16 S-boxes, so the whole state is substituted at once.
module aes_sub_bytes (
    input  logic [127:0] state_i,
    output logic [127:0] state_o
);

  for (genvar c = 0; c < 4; c++) begin : g_column
    aes_sub_word u_sub_word (
        .word_i(state_i[32*c+:32]),
        .word_o(state_o[32*c+:32])
    );
  end

endmodule
