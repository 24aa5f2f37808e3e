// Recomputes Serpent's round keys for every block, one round ahead of the cipher.
//
// Four new prekeys follow from the eight before them, and an S-box turns them into a round key. The
// set-up is one such step: it computes round key 0, which a block needs as it enters.
(* keep_hierarchy *)
module serpent_key_schedule (
    input logic clk_i,
    input logic rst_ni,

    input  logic         key_valid_i,
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,
    output logic         key_usable_o,
    output logic         setting_up_o,

    input  logic         starts_i,     // a block enters at the next edge
    input  logic         continues_i,  // the round after round_i begins at the next edge
    input  logic [  4:0] round_i,
    output logic [127:0] input_key_o,  // key 0
    output logic [127:0] round_key_o   // key round_i + 1
);

  `include "finalist_words.svh"

  localparam logic [31:0] Phi = 32'h9e3779b9;

  // In `earlier` and in the result, the oldest word is the least significant.
  function automatic logic [127:0] next_prekeys(input logic [255:0] earlier, input logic [5:0] key_number);
    logic [383:0] w;
    w = {128'b0, earlier};
    for (int i = 0; i < 4; i++) begin
      w[32*(i+8)+:32] = rotl(
          w[32*i+:32] ^ w[32*(i+3)+:32] ^ w[32*(i+5)+:32] ^ w[32*(i+7)+:32] ^ Phi ^ 32'({key_number, 2'(i)}), 11);
    end
    next_prekeys = w[383:256];
  endfunction

  logic [255:0] first_q, window_q, window;  // first_q is every block's initial window
  logic [127:0] key_tail, prekeys, next_key;
  logic [5:0] number;

  /* verilator lint_off PINCONNECTEMPTY */
  key_sequencer #(.Steps(1), .FirstBlock(2)) u_sequencer (.stepping_o(setting_up_o), .step_o(), .*);
  /* verilator lint_on PINCONNECTEMPTY */

  assign key_tail = reversed(key_i[127:0]);
  assign window = continues_i ? window_q : first_q;
  assign number = continues_i ? {1'b0, round_i} + 6'd2 : setting_up_o ? 6'd0 : 6'd1;
  assign prekeys = next_prekeys(window, number);

  serpent_substitution u_substitution (.number_i(3'd3 - number[2:0]), .words_i(prekeys), .words_o(next_key));

  always_ff @(posedge clk_i) begin
    if (key_valid_i) begin
      // A short key is padded with a one and then zeros.
      first_q[127:0] <= reversed(key_i[255:128]);
      first_q[255:128] <= key_size_i == 2'd0 ? 128'd1 : key_size_i == 2'd1 ? {64'd1, key_tail[63:0]} : key_tail;
    end else if (setting_up_o) begin
      first_q <= {prekeys, window[255:128]};
      input_key_o <= next_key;
    end

    if (starts_i || continues_i) begin
      window_q <= {prekeys, window[255:128]};
      round_key_o <= next_key;
    end
  end

endmodule
