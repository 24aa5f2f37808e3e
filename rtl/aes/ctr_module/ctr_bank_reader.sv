// Streams the first words_i words of an SRAM bank into the core clock domain, followed by an end
// marker.
module ctr_bank_reader (
    input logic mclk_i,
    input logic memory_clear_i,
    input logic runs_i,  // high while the design owns the bank
    input logic [23:0] words_i,

    output logic        sram_en_o,
    output logic [18:0] sram_addr_o,
    input  logic [31:0] sram_rdata_i,

    input  logic        vclk_i,
    input  logic        core_clear_i,
    output logic        valid_o,
    input  logic        ready_i,
    output logic [31:0] data_o,       // the byte at the lowest address is the most significant
    output logic        ended_o
);

  logic [19:0] read_q;
  logic has_room, at_end, arrived, is_mark;

  // Reading stops at the end of the bank at the latest. The marker repeats until the FIFO is full.
  assign at_end = {4'b0, read_q} == words_i || read_q[19];
  assign sram_en_o = runs_i && has_room && !at_end;
  assign sram_addr_o = read_q[18:0];
  assign valid_o = arrived && !is_mark;
  assign ended_o = arrived && is_mark;

  always_ff @(posedge mclk_i) read_q <= memory_clear_i ? '0 : read_q + {19'b0, sram_en_o};

  /* verilator lint_off PINCONNECTEMPTY */
  shell_fifo #(
      .Width   (33),
      .AddrBits(4)
  ) u_fifo (
      .depth_i (5'd16),
      .wclk_i  (mclk_i),
      .wclear_i(memory_clear_i),
      .wvalid_i(runs_i),
      .wready_o(has_room),
      .wdata_i ({at_end, sram_rdata_i[7:0], sram_rdata_i[15:8], sram_rdata_i[23:16], sram_rdata_i[31:24]}),
      .wlevel_o(),
      .rclk_i  (vclk_i),
      .rclear_i(core_clear_i),
      .rvalid_o(arrived),
      .rready_i(ready_i && !is_mark),
      .rdata_o ({is_mark, data_o})
  );
  /* verilator lint_on PINCONNECTEMPTY */

endmodule
