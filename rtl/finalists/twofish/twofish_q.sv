// Twofish's fixed permutation q0 or q1, from its four tables of 4 bits. Synthesis maps each once.
(* keep_hierarchy *)
module twofish_q #(
    parameter bit Number = 0
) (
    input  logic [7:0] data_i,
    output logic [7:0] data_o
);

  // A line for each of t0 to t3. Entry 0 is the highest digit.
  localparam logic [255:0] Q0 = {
    64'h817d_6f32_0b59_eca4,
    64'hecb8_1235_f4a6_709d,
    64'hba5e_6d90_c8f3_2471,
    64'hd7f4_126e_9b30_85ca
  };
  localparam logic [255:0] Q1 = {
    64'h28bd_f76e_3194_0ac5,
    64'h1e2b_4c37_6da5_f908,
    64'h4c75_169a_0ed8_2b3f,
    64'hb951_c3de_647f_208a
  };
  localparam logic [255:0] Tables = Number ? Q1 : Q0;

  function automatic logic [7:0] stage(input logic [7:0] nibbles, input logic [63:0] upper, lower);
    logic [3:0] a, b;
    a = nibbles[7:4] ^ nibbles[3:0];
    b = nibbles[7:4] ^ {nibbles[0], nibbles[3:1]} ^ {nibbles[4], 3'b0};
    stage = {upper[{~a, 2'b0}+:4], lower[{~b, 2'b0}+:4]};
  endfunction

  always_comb begin
    data_o = stage(data_i, Tables[255:192], Tables[191:128]);
    data_o = stage(data_o, Tables[127:64], Tables[63:0]);
    data_o = {data_o[3:0], data_o[7:4]};
  end

endmodule
