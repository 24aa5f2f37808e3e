// Serpent's eight S-boxes as one 128 x 4 ROM in logic. Synthesis maps it once, without flattening.
(* keep_hierarchy *)
module serpent_sbox (
    input  logic [2:0] number_i,
    input  logic [3:0] data_i,
    output logic [3:0] data_o
);

  // One line for each S-box, starting with S0. Entry 0 is the most significant digit.
  localparam logic [511:0] Table = {
    64'h38f1_a65b_ed42_709c,
    64'hfc27_905a_1be8_6d34,
    64'h8679_3caf_d1e4_0b52,
    64'h0fb8_c963_d124_a75e,
    64'h1f83_c0b6_254a_9e7d,
    64'hf52b_4a9c_03e8_d671,
    64'h72c5_846b_e91f_d3a0,
    64'h1df0_e82b_74ca_9356
  };

  /* verilator tracing_off */  // constants would only make a waveform larger
  logic [3:0] rom[128];
  /* verilator tracing_on */

  initial for (int i = 0; i < 128; i++) rom[i] = Table[4*(127-i)+:4];

  assign data_o = rom[{number_i, data_i}];

endmodule
