// The block RAM of the Virtex-E: 4096 bits, with one or two ports of 1 to 16 bits. Address n of a
// port that is w bits wide selects the bits from n * w upwards, and INIT_00 holds bits 255 to 0.
// A port does nothing unless EN is high. A write also appears at that port's output. RST clears the
// output, and does not prevent a write.
//
// If one port writes a bit while the other reads or writes it, the device's result is undefined.
// Here the read returns the old value, and one of the two writes takes effect.

/* verilator lint_save */
/* verilator lint_off DECLFILENAME */
/* verilator lint_off MODDUP */
/* verilator lint_off TIMESCALEMOD */
/* verilator lint_off MULTIDRIVEN */

(* blackbox *)
module rc1000_block_ram #(
    parameter int WidthA = 1,
    parameter int WidthB = 1,
    parameter logic [4095:0] Init = '0
) (
    output logic [         WidthA-1:0] a_data_o,
    input  wire  [11-$clog2(WidthA):0] a_address_i,
    input  wire  [         WidthA-1:0] a_data_i,
    input  wire                        a_clk_i, a_enable_i, a_reset_i, a_write_i,
    output logic [         WidthB-1:0] b_data_o,
    input  wire  [11-$clog2(WidthB):0] b_address_i,
    input  wire  [         WidthB-1:0] b_data_i,
    input  wire                        b_clk_i, b_enable_i, b_reset_i, b_write_i
);

  // Rows are faster to simulate than one vector, which would be copied at each clock edge.
  logic [15:0] rows_q[256];

  wire [11:0] a_bit = 12'(a_address_i) << $clog2(WidthA);
  wire [11:0] b_bit = 12'(b_address_i) << $clog2(WidthB);

  initial begin
    a_data_o = '0;
    b_data_o = '0;
    for (int row = 0; row < 256; row++) rows_q[row] = Init[16*row+:16];
  end

  always @(posedge a_clk_i) begin
    if (a_enable_i) begin
      if (a_write_i) rows_q[a_bit[11:4]][a_bit[3:0]+:WidthA] <= a_data_i;
      if (a_reset_i) a_data_o <= '0;
      else a_data_o <= a_write_i ? a_data_i : rows_q[a_bit[11:4]][a_bit[3:0]+:WidthA];
    end
  end

  always @(posedge b_clk_i) begin
    if (b_enable_i) begin
      if (b_write_i) rows_q[b_bit[11:4]][b_bit[3:0]+:WidthB] <= b_data_i;
      if (b_reset_i) b_data_o <= '0;
      else b_data_o <= b_write_i ? b_data_i : rows_q[b_bit[11:4]][b_bit[3:0]+:WidthB];
    end
  end

endmodule

// The twenty primitives differ only in their widths.

`define RC1000_RAMB4_PARAMETERS \
  parameter logic [255:0] \
      INIT_00 = 256'h0, INIT_01 = 256'h0, INIT_02 = 256'h0, INIT_03 = 256'h0, \
      INIT_04 = 256'h0, INIT_05 = 256'h0, INIT_06 = 256'h0, INIT_07 = 256'h0, \
      INIT_08 = 256'h0, INIT_09 = 256'h0, INIT_0A = 256'h0, INIT_0B = 256'h0, \
      INIT_0C = 256'h0, INIT_0D = 256'h0, INIT_0E = 256'h0, INIT_0F = 256'h0

// Without the casts, Verilator 5.006 concatenates an unsized value as 32 bits.
`define RC1000_RAMB4_CONTENTS \
  {256'(INIT_0F), 256'(INIT_0E), 256'(INIT_0D), 256'(INIT_0C), \
   256'(INIT_0B), 256'(INIT_0A), 256'(INIT_09), 256'(INIT_08), \
   256'(INIT_07), 256'(INIT_06), 256'(INIT_05), 256'(INIT_04), \
   256'(INIT_03), 256'(INIT_02), 256'(INIT_01), 256'(INIT_00)}

`define RC1000_RAMB4_SINGLE_PORT(width) \
  #(`RC1000_RAMB4_PARAMETERS) ( \
      output wire [width-1:0] DO, \
      input wire [11-$clog2(width):0] ADDR, \
      input wire CLK, \
      input wire [width-1:0] DI, \
      input wire EN, RST, WE); \
  wire unused_data; \
  rc1000_block_ram #(width, 1, `RC1000_RAMB4_CONTENTS) u_core ( \
      DO, ADDR, DI, CLK, EN, RST, WE, unused_data, 12'b0, 1'b0, CLK, 1'b0, 1'b0, 1'b0);

`define RC1000_RAMB4_DUAL_PORT(width_a, width_b) \
  #(`RC1000_RAMB4_PARAMETERS) ( \
      output wire [width_a-1:0] DOA, \
      output wire [width_b-1:0] DOB, \
      input wire [11-$clog2(width_a):0] ADDRA, \
      input wire [11-$clog2(width_b):0] ADDRB, \
      input wire CLKA, CLKB, \
      input wire [width_a-1:0] DIA, \
      input wire [width_b-1:0] DIB, \
      input wire ENA, ENB, RSTA, RSTB, WEA, WEB); \
  rc1000_block_ram #(width_a, width_b, `RC1000_RAMB4_CONTENTS) u_core ( \
      DOA, ADDRA, DIA, CLKA, ENA, RSTA, WEA, DOB, ADDRB, DIB, CLKB, ENB, RSTB, WEB);

module RAMB4_S1 `RC1000_RAMB4_SINGLE_PORT(1) endmodule
module RAMB4_S2 `RC1000_RAMB4_SINGLE_PORT(2) endmodule
module RAMB4_S4 `RC1000_RAMB4_SINGLE_PORT(4) endmodule
module RAMB4_S8 `RC1000_RAMB4_SINGLE_PORT(8) endmodule
module RAMB4_S16 `RC1000_RAMB4_SINGLE_PORT(16) endmodule

module RAMB4_S1_S1 `RC1000_RAMB4_DUAL_PORT(1, 1) endmodule
module RAMB4_S1_S2 `RC1000_RAMB4_DUAL_PORT(1, 2) endmodule
module RAMB4_S1_S4 `RC1000_RAMB4_DUAL_PORT(1, 4) endmodule
module RAMB4_S1_S8 `RC1000_RAMB4_DUAL_PORT(1, 8) endmodule
module RAMB4_S1_S16 `RC1000_RAMB4_DUAL_PORT(1, 16) endmodule
module RAMB4_S2_S2 `RC1000_RAMB4_DUAL_PORT(2, 2) endmodule
module RAMB4_S2_S4 `RC1000_RAMB4_DUAL_PORT(2, 4) endmodule
module RAMB4_S2_S8 `RC1000_RAMB4_DUAL_PORT(2, 8) endmodule
module RAMB4_S2_S16 `RC1000_RAMB4_DUAL_PORT(2, 16) endmodule
module RAMB4_S4_S4 `RC1000_RAMB4_DUAL_PORT(4, 4) endmodule
module RAMB4_S4_S8 `RC1000_RAMB4_DUAL_PORT(4, 8) endmodule
module RAMB4_S4_S16 `RC1000_RAMB4_DUAL_PORT(4, 16) endmodule
module RAMB4_S8_S8 `RC1000_RAMB4_DUAL_PORT(8, 8) endmodule
module RAMB4_S8_S16 `RC1000_RAMB4_DUAL_PORT(8, 16) endmodule
module RAMB4_S16_S16 `RC1000_RAMB4_DUAL_PORT(16, 16) endmodule

/* verilator lint_restore */
