// Computes the 40 key words of MARS in four passes. Each pass mixes a table T of 15 words linearly,
// stirs it with 60 serially dependent look-ups, and outputs ten words.
//
// The linear mix takes one step, and a stirring step does four look-ups, so a pass takes 16 steps.
// During the next pass, the ten words go through mars_key_fix into memory, one pair a step. The last
// ten start to arrive at edge 66, and their first pair is needed 21 edges after a block enters.
(* keep_hierarchy *)
module mars_key_schedule (
    input logic clk_i,
    input logic rst_ni,

    input  logic         key_valid_i,
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,
    output logic         key_usable_o,
    output logic         setting_up_o,

    input  logic [  3:0] keyed_round_i,
    output logic [127:0] input_key_o,
    output logic [ 63:0] round_key_o,
    output logic [127:0] output_key_o
);

  `include "finalist_words.svh"

  localparam int StepsForTen = 1 + 60 / 4;

  function automatic logic [479:0] mixed_linearly(input logic [479:0] t, input logic [1:0] pass);
    mixed_linearly = t;
    for (int i = 0; i < 15; i++) begin
      mixed_linearly[32*i+:32] = t[32*i+:32] ^ 32'({4'(i), pass})
          ^ rotl(mixed_linearly[32*((i+8)%15)+:32] ^ mixed_linearly[32*((i+13)%15)+:32], 3);
    end
  endfunction

  logic [479:0] t_q;  // rotates during stirring, so the next four words are at the bottom
  logic [319:0] ten_q;
  logic [63:0] pairs[16];
  logic [127:0] key_tail;
  logic [31:0] fixed;
  logic [4:0] pair_q;
  logic [3:0] phase_q;  // the step within a pass, 0 to 15
  logic [2:0] pass_q;
  logic stores;

  /* verilator lint_off PINCONNECTEMPTY */
  key_sequencer #(
      .Steps     (4 * StepsForTen + 6),
      .FirstBlock(4 * StepsForTen + 2 - 21)
  ) u_sequencer (
      .stepping_o(setting_up_o),
      .step_o    (),
      .*
  );
  /* verilator lint_on PINCONNECTEMPTY */

  for (genvar n = 0; n < 4; n++) begin : g_stir
    logic [8:0] index;
    logic [31:0] looked_up, word;

    if (n == 0) begin : g_first
      assign index = t_q[32*14+:9];
    end else begin : g_later
      assign index = g_stir[n-1].word[8:0];
    end
    mars_sbox u_sbox (.index_i(index), .word_o(looked_up));
    assign word = rotl(t_q[32*n+:32] + looked_up, 9);
  end

  mars_key_fix u_fix (.word_i(ten_q[63:32]), .rotation_i(ten_q[4:0]), .word_o(fixed));

  assign key_tail = reversed(key_i[127:0]);
  assign stores = setting_up_o && pass_q != 3'd0 && phase_q >= 4'd1 && phase_q <= 4'd5;

  always_ff @(posedge clk_i) begin
    if (key_valid_i) begin
      // The key is followed by its length in words.
      t_q[127:0] <= reversed(key_i[255:128]);
      case (key_size_i)
        2'd0:    t_q[479:128] <= 352'd4;
        2'd1:    t_q[479:128] <= {288'd6, key_tail[63:0]};
        default: t_q[479:128] <= {224'd8, key_tail};
      endcase
      phase_q <= '0;
      pass_q  <= '0;
      pair_q  <= '0;
    end else if (setting_up_o) begin
      if (phase_q == 4'd0) begin
        t_q <= mixed_linearly(t_q, pass_q[1:0]);
        for (int i = 0; i < 10; i++) ten_q[32*i+:32] <= t_q[32*(4*i%15)+:32];
      end else begin
        t_q   <= {g_stir[3].word, g_stir[2].word, g_stir[1].word, g_stir[0].word, t_q[479:128]};
        ten_q <= ten_q >> 64;
      end
      phase_q <= phase_q + 4'd1;
      if (phase_q == 4'(StepsForTen - 1)) pass_q <= pass_q + 3'd1;
      if (stores) pair_q <= pair_q + 5'd1;
    end

    if (stores) begin
      if (pair_q < 5'd2) input_key_o <= {ten_q[63:0], input_key_o[127:64]};
      else if (pair_q < 5'd18) pairs[4'(pair_q-5'd2)] <= {fixed, ten_q[31:0]};
      else output_key_o <= {ten_q[63:0], output_key_o[127:64]};
    end
  end

  assign round_key_o = pairs[keyed_round_i];

endmodule
