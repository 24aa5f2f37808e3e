// Any round of MARS: 0 to 7 mix forwards, 8 to 23 are keyed, and 24 to 31 mix backwards.
// Each round modifies the words B, C and D using A, and then rotates the four words by one place.
module mars_round (
    input  logic [  4:0] round_i,
    input  logic [127:0] state_i,
    input  logic [ 63:0] key_i,
    output logic [127:0] state_o
);

  logic [127:0] mixed, keyed, words;
  logic backwards;

  assign backwards = round_i >= 5'd16;

  mars_mixing u_mixing (.backwards_i(backwards), .round_i(round_i[1:0]), .words_i(state_i), .words_o(mixed));
  mars_keyed_round u_keyed (.backwards_i(backwards), .key_i, .words_i(state_i), .words_o(keyed));

  assign words = round_i >= 5'd8 && round_i < 5'd24 ? keyed : mixed;
  assign state_o = {words[31:0], words[127:32]};

endmodule
