// RC6-32/20, by Rivest, Robshaw, Sidney and Yin: 20 rounds.
(* keep_hierarchy *)
module rc6_cipher (
    input logic clk_i,
    input logic rst_ni,

    input logic         key_valid_i,
    input logic [  1:0] key_size_i,
    input logic [255:0] key_i,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] in_block_i,

    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_block_o,

    output logic idle_o
);

  `include "finalist_words.svh"

  logic key_usable, setting_up, continues;
  logic [4:0] round;
  logic [63:0] input_key, round_key, output_key;
  logic [127:0] block, state, next_state;

  rc6_key_schedule u_key_schedule (
      .key_usable_o(key_usable),
      .setting_up_o(setting_up),
      .round_i     (round),
      .input_key_o (input_key),
      .round_key_o (round_key),
      .output_key_o(output_key),
      .*
  );

  assign block = reversed(in_block_i);

  round_loop u_loop (
      .key_usable_i (key_usable),
      .last_round_i (5'd19),
      .first_state_i({block[127:96] + input_key[63:32], block[95:64], block[63:32] + input_key[31:0], block[31:0]}),
      .round_o      (round),
      .state_o      (state),
      .next_state_i (next_state),
      .continues_o  (continues),
      .*
  );

  rc6_round u_round (.state_i(state), .key_i(round_key), .state_o(next_state));

  assign out_block_o = reversed({
    next_state[127:96], next_state[95:64] + output_key[63:32], next_state[63:32], next_state[31:0] + output_key[31:0]
  });
  assign idle_o = !continues && !setting_up;

endmodule
