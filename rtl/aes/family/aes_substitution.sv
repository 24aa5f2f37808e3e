// The S-boxes at the start of a round, and the register in front of them if there is one. Block RAM
// reads are synchronous, so the S-boxes can be in block RAM only if that register exists.
module aes_substitution #(
    parameter int Words = 4,
    parameter bit Registered = 1,
    parameter bit BlockRam = 0
) (
    input  logic                clk_i,
    input  logic                enable_i,
    input  logic [32*Words-1:0] words_i,
    output logic [32*Words-1:0] words_o
);

  if (Registered && BlockRam) begin : g_block_ram
    for (genvar n = 0; n < 2 * Words; n++) begin : g_pair
      aes_sbox_ram u_sboxes (
          .clk_i,
          .enable_i,
          .data_i(words_i[16*n+:16]),
          .data_o(words_o[16*n+:16])
      );
    end
  end else begin : g_logic
    logic [32*Words-1:0] words;

    optional_register #(.Width(32 * Words), .Present(Registered)) u_register (.clk_i, .enable_i, .d_i(words_i), .q_o(words));

    for (genvar n = 0; n < Words; n++) begin : g_word
      aes_sub_word u_sub_word (.word_i(words[32*n+:32]), .word_o(words_o[32*n+:32]));
    end
  end

endmodule
