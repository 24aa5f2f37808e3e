// Two S-boxes in one dual-port block RAM. Its reads are synchronous, so the RAM also replaces the
// pipeline register before the S-boxes.
module aes_sbox_ram (
    input  logic        clk_i,
    input  logic        enable_i,
    input  logic [15:0] data_i,
    output logic [15:0] data_o
);

  `include "aes_sbox_table.svh"

  /* verilator tracing_off */  // constants would only make a waveform larger
  (* rom_style = "block" *) logic [7:0] rom[256];
  /* verilator tracing_on */

  initial for (int i = 0; i < 256; i++) rom[i] = Table[8*(255-i)+:8];

  always_ff @(posedge clk_i) if (enable_i) data_o <= {rom[data_i[15:8]], rom[data_i[7:0]]};

endmodule
