// Twofish, by Schneier, Kelsey, Whiting, Wagner, Hall and Ferguson: 16 rounds.
(* keep_hierarchy *)
module twofish_cipher (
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
  logic [1:0] size;
  logic [4:0] round;
  logic [63:0] round_key;
  logic [127:0] sbox_key, input_key, output_key, state, next_state;

  twofish_key_schedule u_key_schedule (
      .key_usable_o(key_usable),
      .setting_up_o(setting_up),
      .round_i     (round),
      .size_o      (size),
      .sbox_key_o  (sbox_key),
      .input_key_o (input_key),
      .round_key_o (round_key),
      .output_key_o(output_key),
      .*
  );

  round_loop u_loop (
      .key_usable_i (key_usable),
      .last_round_i (5'd15),
      .first_state_i(reversed(in_block_i) ^ input_key),
      .round_o      (round),
      .state_o      (state),
      .next_state_i (next_state),
      .continues_o  (continues),
      .*
  );

  twofish_round u_round (
      .key_size_i(size),
      .sbox_key_i(sbox_key),
      .state_i   (state),
      .key_i     (round_key),
      .state_o   (next_state)
  );

  // The last round's exchange of the halves is undone.
  assign out_block_o = reversed({next_state[63:0], next_state[127:64]} ^ output_key);
  assign idle_o = !continues && !setting_up;

endmodule
