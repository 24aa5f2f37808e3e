// MARS's S-box, or half of it, as a ROM in logic. Synthesis maps it once and does not flatten it.
(* keep_hierarchy *)
module mars_sbox #(
    parameter int First = 0,
    parameter int AddrBits = 9
) (
    input  logic [AddrBits-1:0] index_i,
    output logic [        31:0] word_o
);

  `include "mars_sbox_table.svh"

  /* verilator tracing_off */  // constants would only make a waveform larger
  logic [31:0] rom[2**AddrBits];
  /* verilator tracing_on */

  initial for (int i = 0; i < 2 ** AddrBits; i++) rom[i] = Table[32*(511-First-i)+:32];

  assign word_o = rom[index_i];

endmodule
