// Converts a MARS key word into a valid multiplication key: the two low bits are set, and any run
// of ten or more equal bits is broken up by a rotated pattern.
module mars_key_fix (
    input  logic [31:0] word_i,
    input  logic [ 4:0] rotation_i,  // from the previous key word
    output logic [31:0] word_o
);

  `include "finalist_words.svh"

  // Entries 268 down to 265 of the S-box.
  localparam logic [127:0] Patterns = 128'h73f9a978_c8a8309b_5b5d193b_a4a8d57b;

  // The bits that lie strictly inside such a run.
  function automatic logic [31:0] inside_runs(input logic [31:0] bits);
    logic [31:0] equals_next, starts_ten;
    equals_next = {1'b0, bits[31:1] ~^ bits[30:0]};
    starts_ten  = '1;
    for (int n = 0; n < 9; n++) starts_ten &= equals_next >> n;
    inside_runs = '0;
    for (int n = 1; n < 9; n++) inside_runs |= starts_ten << n;
  endfunction

  logic [31:0] raised, pattern;

  assign raised = word_i | 32'd3;
  assign pattern = rotl(Patterns[{word_i[1:0], 5'b0}+:32], rotation_i);
  assign word_o = raised ^ (inside_runs(raised) & pattern & ~32'd3);

endmodule
