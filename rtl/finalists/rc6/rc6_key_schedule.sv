// Computes RC6's 44 key words in three passes. Each of the 132 mixes depends on the previous one.
//
// Two mixes a cycle produce one pair of words, the rate at which the rounds use them. Words are
// final only in the third pass, and a block may enter during that pass: pair n is stored at edge 45
// + n, and the last pair, 21, is needed 19 edges after the block enters.
(* keep_hierarchy *)
module rc6_key_schedule (
    input logic clk_i,
    input logic rst_ni,

    input  logic         key_valid_i,
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,
    output logic         key_usable_o,
    output logic         setting_up_o,

    input  logic [ 4:0] round_i,
    output logic [63:0] input_key_o,
    output logic [63:0] round_key_o,
    output logic [63:0] output_key_o
);

  `include "finalist_words.svh"

  localparam int Pairs = 22;
  localparam logic [31:0] P = 32'hb7e15163, Q = 32'h9e3779b9;

  // Returns the next B and A, which are also the new words of the key array L and the round key
  // array S.
  function automatic logic [63:0] mix(input logic [31:0] b, a, l, s);
    logic [31:0] next_a, sum;
    next_a = rotl(s + a + b, 3);
    sum = next_a + b;
    mix = {rotl(l + sum, sum[4:0]), next_a};
  endfunction

  logic [63:0] pairs[Pairs];
  logic [255:0] l_q;  // a ring as long as the key, with the next two words at the bottom
  logic [63:0] old_pair;
  logic [31:0] a_q, b_q, constant_q, a0, b0, a1, b1;
  logic [6:0] step;
  logic [4:0] pair_q;
  logic [1:0] size_q;

  key_sequencer #(
      .Steps     (3 * Pairs),
      .FirstBlock(3 * Pairs - 19)
  ) u_sequencer (
      .stepping_o(setting_up_o),
      .step_o    (step),
      .*
  );

  // The first pass starts from the constants, so it never reads words of an earlier key.
  assign old_pair = step < 7'(Pairs) ? {constant_q + Q, constant_q} : pairs[pair_q];
  assign {b0, a0} = mix(b_q, a_q, l_q[31:0], old_pair[31:0]);
  assign {b1, a1} = mix(b0, a0, l_q[63:32], old_pair[63:32]);

  always_ff @(posedge clk_i) begin
    if (key_valid_i) begin
      l_q <= {reversed(key_i[127:0]), reversed(key_i[255:128])};
      size_q <= key_size_i;
      a_q <= '0;
      b_q <= '0;
      constant_q <= P;
      pair_q <= '0;
    end else if (setting_up_o) begin
      l_q[63:0] <= l_q[127:64];
      l_q[127:64] <= size_q == 2'd0 ? {b1, b0} : l_q[191:128];
      l_q[191:128] <= size_q == 2'd1 ? {b1, b0} : l_q[255:192];
      l_q[255:192] <= {b1, b0};
      a_q <= a1;
      b_q <= b1;
      constant_q <= constant_q + (Q << 1);
      pair_q <= pair_q == 5'(Pairs - 1) ? 5'd0 : pair_q + 5'd1;
    end

    if (setting_up_o) begin
      pairs[pair_q] <= {a1, a0};
      if (pair_q == 5'd0) input_key_o <= {a1, a0};
      if (pair_q == 5'(Pairs - 1)) output_key_o <= {a1, a0};
    end
  end

  assign round_key_o = pairs[round_i+5'd1];

endmodule
