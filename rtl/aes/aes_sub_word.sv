// Four S-boxes side by side: one column of SubBytes, or the key schedule's SubWord.
module aes_sub_word (
    input  logic [31:0] word_i,
    output logic [31:0] word_o
);

  logic [7:0] s0, s1, s2, s3;

  aes_sbox u_sbox0 (.data_i(word_i[31:24]), .data_o(s0));
  aes_sbox u_sbox1 (.data_i(word_i[23:16]), .data_o(s1));
  aes_sbox u_sbox2 (.data_i(word_i[15:8]),  .data_o(s2));
  aes_sbox u_sbox3 (.data_i(word_i[7:0]),   .data_o(s3));

  assign word_o = {s0, s1, s2, s3};

endmodule
