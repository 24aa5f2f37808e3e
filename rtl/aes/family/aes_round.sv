// One round of AES-128, with the key expansion step that computes its round key. |1| to |3| below
// mark the possible pipeline registers. The parameter Registers (0 to 3) selects how many exist,
// starting from |1|:
//
//   |1| SubBytes, ShiftRows |2| MixColumns |3| AddRoundKey
module aes_round #(
    parameter int Registers = 0,
    parameter bit BlockRam  = 0,
    parameter bit MayBeLast = 1   // adds a bypass around MixColumns
) (
    input logic clk_i,
    input logic enable_i,

    input  logic [127:0] state_i,
    input  logic [127:0] key_i,    // the previous round's key
    input  logic [  7:0] rcon_i,
    output logic [127:0] state_o,
    output logic [127:0] key_o,
    output logic [  7:0] rcon_o
);

  logic [127:0] substituted, shifted1, shifted2, mixed2, mixed3;
  logic last_round;

  aes_key_step #(.Registers(Registers), .BlockRam(BlockRam)) u_key_step (
      .clk_i,
      .enable_i,
      .key_i,
      .rcon_i,
      .key_o,
      .rcon_o,
      .last_round_o(last_round)
  );

  aes_substitution #(.Words(4), .Registered(Registers >= 1), .BlockRam(BlockRam)) u_sub_bytes (
      .clk_i,
      .enable_i,
      .words_i(state_i),
      .words_o(substituted)
  );
  aes_shift_rows u_shift_rows (.state_i(substituted), .state_o(shifted1));

  optional_register #(.Width(128), .Present(Registers >= 2)) u_second (.clk_i, .enable_i, .d_i(shifted1), .q_o(shifted2));
  aes_mix_columns u_mix_columns (.state_i(shifted2), .state_o(mixed2));

  optional_register #(.Width(128), .Present(Registers >= 3)) u_third (
      .clk_i,
      .enable_i,
      .d_i(MayBeLast && last_round ? shifted2 : mixed2),
      .q_o(mixed3)
  );
  assign state_o = mixed3 ^ key_o;

endmodule
