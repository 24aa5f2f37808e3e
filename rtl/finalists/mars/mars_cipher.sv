// MARS, by IBM, with its key schedule of August 1999: 8 mixing rounds, 16 keyed ones, and 8 more.
(* keep_hierarchy *)
module mars_cipher (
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
  logic [63:0] round_key;
  logic [127:0] input_key, output_key, block, first_state, state, next_state, result;

  mars_key_schedule u_key_schedule (
      .key_usable_o (key_usable),
      .setting_up_o (setting_up),
      .keyed_round_i(round[3:0] - 4'd8),
      .input_key_o  (input_key),
      .round_key_o  (round_key),
      .output_key_o (output_key),
      .*
  );

  round_loop u_loop (
      .key_usable_i (key_usable),
      .last_round_i (5'd31),
      .first_state_i(first_state),
      .round_o      (round),
      .state_o      (state),
      .next_state_i (next_state),
      .continues_o  (continues),
      .*
  );

  mars_round u_round (.round_i(round), .state_i(state), .key_i(round_key), .state_o(next_state));

  for (genvar n = 0; n < 4; n++) begin : g_whitening
    assign first_state[32*n+:32] = block[32*n+:32] + input_key[32*n+:32];
    assign result[32*n+:32] = next_state[32*n+:32] - output_key[32*n+:32];
  end

  assign block = reversed(in_block_i);
  assign out_block_o = reversed(result);
  assign idle_o = !continues && !setting_up;

endmodule
