// The AES S-box as a 256 x 8 ROM in logic. Synthesis maps it once and does not flatten it.
(* keep_hierarchy *)
module aes_sbox (
    input  logic [7:0] data_i,
    output logic [7:0] data_o
);

  `include "aes_sbox_table.svh"

  /* verilator tracing_off */  // constants would only make a waveform larger
  logic [7:0] rom[256];
  /* verilator tracing_on */

  initial for (int i = 0; i < 256; i++) rom[i] = Table[8*(255-i)+:8];

  assign data_o = rom[data_i];

endmodule
