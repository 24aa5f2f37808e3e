// One round of Rijndael, from the steps that all the AES designs share.
module rijndael_round (
    input  logic         last_i,
    input  logic [127:0] state_i,
    input  logic [127:0] key_i,
    output logic [127:0] state_o
);

  logic [127:0] substituted, shifted, mixed;

  aes_sub_bytes u_sub_bytes (.state_i, .state_o(substituted));
  aes_shift_rows u_shift_rows (.state_i(substituted), .state_o(shifted));
  aes_mix_columns u_mix_columns (.state_i(shifted), .state_o(mixed));

  assign state_o = (last_i ? shifted : mixed) ^ key_i;

endmodule
