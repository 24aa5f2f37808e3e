// Serpent, by Anderson, Biham and Knudsen: 32 rounds, in bitsliced form and NESSIE's byte order.
(* keep_hierarchy *)
module serpent_cipher (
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
  logic [127:0] input_key, round_key, state, next_state;

  serpent_key_schedule u_key_schedule (
      .key_usable_o(key_usable),
      .setting_up_o(setting_up),
      .starts_i    (in_valid_i && in_ready_o),
      .continues_i (continues),
      .round_i     (round),
      .input_key_o (input_key),
      .round_key_o (round_key),
      .*
  );

  round_loop u_loop (
      .key_usable_i (key_usable),
      .last_round_i (5'd31),
      .first_state_i(reversed(in_block_i) ^ input_key),
      .round_o      (round),
      .state_o      (state),
      .next_state_i (next_state),
      .continues_o  (continues),
      .*
  );

  serpent_round u_round (.round_i(round), .state_i(state), .key_i(round_key), .state_o(next_state));

  assign out_block_o = reversed(next_state);
  assign idle_o = !continues && !setting_up;

endmodule
