// Computes Twofish's key words. Two copies of h compute any pair of words directly from its index.
//
// The two copies have the same logic depth as the round's h functions, so a round's pair is
// computed in that round's cycle and never stored. The copies are therefore busy in every round, so
// the four whitening pairs are computed first, in four set-up steps. Meanwhile one Reed-Solomon
// (RS) matrix computes the S-box key, one word per step.
(* keep_hierarchy *)
module twofish_key_schedule (
    input logic clk_i,
    input logic rst_ni,

    input  logic         key_valid_i,
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,
    output logic         key_usable_o,
    output logic         setting_up_o,

    input  logic [  4:0] round_i,
    output logic [  1:0] size_o,
    output logic [127:0] sbox_key_o,
    output logic [127:0] input_key_o,
    output logic [ 63:0] round_key_o,
    output logic [127:0] output_key_o
);

  `include "finalist_words.svh"

  logic [255:0] key_q;
  logic [127:0] even_words, odd_words;
  logic [31:0] a, b, sbox_word;
  logic [6:0] step, pair;

  key_sequencer #(.Steps(4), .FirstBlock(4)) u_sequencer (.stepping_o(setting_up_o), .step_o(step), .*);

  for (genvar n = 0; n < 4; n++) begin : g_words
    assign {odd_words[32*n+:32], even_words[32*n+:32]} = key_q[64*n+:64];
  end

  assign pair = setting_up_o ? {5'b0, step[1:0]} : {2'b0, round_i} + 7'd4;

  twofish_h u_even (.key_size_i(size_o), .list_i(even_words), .word_i({4{pair, 1'b0}}), .word_o(a));
  twofish_h u_odd (.key_size_i(size_o), .list_i(odd_words), .word_i({4{pair, 1'b1}}), .word_o(b));

  assign round_key_o = {rotl(a + (rotl(b, 8) << 1), 9), a + rotl(b, 8)};

  twofish_matrix #(
      .Columns(8),
      .Polynomial(8'h4d),
      .Matrix({
        64'h01_a4_55_87_5a_58_db_9e,
        64'ha4_56_82_f3_1e_c6_68_e5,
        64'h02_a1_fc_c1_47_ae_3d_19,
        64'ha4_55_87_5a_58_db_9e_03
      })
  ) u_rs (
      .bytes_i(key_q[{step[1:0], 6'b0}+:64]),
      .word_o (sbox_word)
  );

  always_ff @(posedge clk_i) begin
    if (key_valid_i) begin
      key_q  <= {reversed(key_i[127:0]), reversed(key_i[255:128])};
      size_o <= key_size_i;
    end

    if (setting_up_o) begin
      if (step[1]) output_key_o <= {round_key_o, output_key_o[127:64]};
      else input_key_o <= {round_key_o, input_key_o[127:64]};
      // The word that is computed last is L0.
      if (step <= 7'(size_o) + 7'd1) sbox_key_o <= {sbox_key_o[95:0], sbox_word};
    end
  end

endmodule
