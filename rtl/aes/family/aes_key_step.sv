// One step of the AES-128 key schedule (FIPS 197, 5.2), with the same optional pipeline registers
// (|1| to |3|) as aes_round:
//
//   |1| SubWord |2| the first two words |3| the last two
//
// The round constant is pipelined with the key, so it identifies the round that a block is in.
module aes_key_step #(
    parameter int Registers = 0,
    parameter bit BlockRam  = 0
) (
    input logic clk_i,
    input logic enable_i,

    input  logic [127:0] key_i,
    input  logic [  7:0] rcon_i,
    output logic [127:0] key_o,
    output logic [  7:0] rcon_o,       // for the next step
    output logic         last_round_o  // valid between registers 2 and 3
);

  localparam logic [7:0] LastRcon = 8'h36;

  logic [127:0] key1, key2, key3;
  logic [31:0] substituted1, substituted2, word0, word1, word2;
  logic [7:0] rcon1, rcon2, rcon3;

  aes_substitution #(.Words(1), .Registered(Registers >= 1), .BlockRam(BlockRam)) u_sub_word (
      .clk_i,
      .enable_i,
      .words_i({key_i[23:0], key_i[31:24]}),
      .words_o(substituted1)
  );
  optional_register #(.Width(136), .Present(Registers >= 1)) u_first (
      .clk_i,
      .enable_i,
      .d_i({rcon_i, key_i}),
      .q_o({rcon1, key1})
  );

  optional_register #(.Width(168), .Present(Registers >= 2)) u_second (
      .clk_i,
      .enable_i,
      .d_i({rcon1, key1, substituted1}),
      .q_o({rcon2, key2, substituted2})
  );
  assign last_round_o = rcon2 == LastRcon;
  assign word0 = key2[127:96] ^ substituted2 ^ {rcon2, 24'b0};
  assign word1 = key2[95:64] ^ word0;

  optional_register #(.Width(136), .Present(Registers >= 3)) u_third (
      .clk_i,
      .enable_i,
      .d_i({rcon2, word0, word1, key2[63:0]}),
      .q_o({rcon3, key3})
  );
  assign word2 = key3[63:32] ^ key3[95:64];
  assign key_o = {key3[127:64], word2, key3[31:0] ^ word2};
  assign rcon_o = {rcon3[6:0], 1'b0} ^ (rcon3[7] ? 8'h1b : 8'h00);

endmodule
