// The shift registers and distributed RAMs of the Virtex-E. Writes are synchronous and reads are
// asynchronous. Bit n of INIT is the value at address n at power-up. A name that ends in _1 uses
// the clock's falling edge.

/* verilator lint_save */
/* verilator lint_off DECLFILENAME */
/* verilator lint_off MODDUP */
/* verilator lint_off TIMESCALEMOD */

(* blackbox *)
module rc1000_shift_register #(
    parameter logic [15:0] Init = '0
) (
    output wire       data_o,
    input  wire [3:0] read_address_i,
    input  wire       clk_i, enable_i, data_i
);

  logic [15:0] bits_q;

  initial bits_q = Init;
  always @(posedge clk_i) if (enable_i) bits_q <= {bits_q[14:0], data_i};
  assign data_o = bits_q[read_address_i];

endmodule

(* blackbox *)
module rc1000_lut_ram #(
    parameter logic [15:0] Init = '0
) (
    output wire       data_o,
    input  wire [3:0] read_address_i, write_address_i,
    input  wire       clk_i, write_i, data_i
);

  logic [15:0] bits_q;

  initial bits_q = Init;
  always @(posedge clk_i) if (write_i) bits_q[write_address_i] <= data_i;
  assign data_o = bits_q[read_address_i];

endmodule

(* blackbox *)
module rc1000_lut_ram_pair #(
    parameter logic [31:0] Init = '0
) (
    output wire       data_o,
    input  wire [4:0] address_i,
    input  wire       clk_i, write_i, data_i
);

  wire [3:0] row = address_i[3:0];
  wire low, high;

  rc1000_lut_ram #(Init[15:0]) u_low (low, row, row, clk_i, write_i && !address_i[4], data_i);
  rc1000_lut_ram #(Init[31:16]) u_high (high, row, row, clk_i, write_i && address_i[4], data_i);
  rc1000_slice_mux u_mux (data_o, address_i[4], low, high);

endmodule

module SRL16 #(parameter logic [15:0] INIT = '0) (output wire Q, input wire A0, A1, A2, A3, CLK, D);
  rc1000_shift_register #(INIT) u_core (Q, {A3, A2, A1, A0}, CLK, 1'b1, D);
endmodule

module SRL16E #(parameter logic [15:0] INIT = '0) (
    output wire Q, input wire A0, A1, A2, A3, CE, CLK, D);
  rc1000_shift_register #(INIT) u_core (Q, {A3, A2, A1, A0}, CLK, CE, D);
endmodule

module RAM16X1S #(parameter logic [15:0] INIT = '0) (
    output wire O, input wire A0, A1, A2, A3, D, WCLK, WE);
  wire [3:0] address = {A3, A2, A1, A0};
  rc1000_lut_ram #(INIT) u_core (O, address, address, WCLK, WE, D);
endmodule

module RAM16X1D #(parameter logic [15:0] INIT = '0) (
    output wire DPO, SPO, input wire A0, A1, A2, A3, D, DPRA0, DPRA1, DPRA2, DPRA3, WCLK, WE);
  wire [3:0] address = {A3, A2, A1, A0};
  rc1000_lut_ram #(INIT) u_single (SPO, address, address, WCLK, WE, D);
  rc1000_lut_ram #(INIT) u_dual (DPO, {DPRA3, DPRA2, DPRA1, DPRA0}, address, WCLK, WE, D);
endmodule

module RAM32X1S #(parameter logic [31:0] INIT = '0) (
    output wire O, input wire A0, A1, A2, A3, A4, D, WCLK, WE);
  wire [4:0] address = {A4, A3, A2, A1, A0};
  rc1000_lut_ram_pair #(INIT) u_core (O, address, WCLK, WE, D);
endmodule

module SRL16_1 #(parameter logic [15:0] INIT = '0) (
    output wire Q, input wire A0, A1, A2, A3, CLK, D);
  rc1000_shift_register #(INIT) u_core (Q, {A3, A2, A1, A0}, !CLK, 1'b1, D);
endmodule

module SRL16E_1 #(parameter logic [15:0] INIT = '0) (
    output wire Q, input wire A0, A1, A2, A3, CE, CLK, D);
  rc1000_shift_register #(INIT) u_core (Q, {A3, A2, A1, A0}, !CLK, CE, D);
endmodule

module RAM16X1S_1 #(parameter logic [15:0] INIT = '0) (
    output wire O, input wire A0, A1, A2, A3, D, WCLK, WE);
  wire [3:0] address = {A3, A2, A1, A0};
  rc1000_lut_ram #(INIT) u_core (O, address, address, !WCLK, WE, D);
endmodule

module RAM16X1D_1 #(parameter logic [15:0] INIT = '0) (
    output wire DPO, SPO, input wire A0, A1, A2, A3, D, DPRA0, DPRA1, DPRA2, DPRA3, WCLK, WE);
  wire [3:0] address = {A3, A2, A1, A0};
  rc1000_lut_ram #(INIT) u_single (SPO, address, address, !WCLK, WE, D);
  rc1000_lut_ram #(INIT) u_dual (DPO, {DPRA3, DPRA2, DPRA1, DPRA0}, address, !WCLK, WE, D);
endmodule

module RAM32X1S_1 #(parameter logic [31:0] INIT = '0) (
    output wire O, input wire A0, A1, A2, A3, A4, D, WCLK, WE);
  wire [4:0] address = {A4, A3, A2, A1, A0};
  rc1000_lut_ram_pair #(INIT) u_core (O, address, !WCLK, WE, D);
endmodule

module RAM16X2S #(parameter logic [15:0] INIT_00 = '0, INIT_01 = '0) (
    output wire O0, O1, input wire A0, A1, A2, A3, D0, D1, WCLK, WE);
  wire [3:0] address = {A3, A2, A1, A0};
  rc1000_lut_ram #(INIT_00) u_bit0 (O0, address, address, WCLK, WE, D0);
  rc1000_lut_ram #(INIT_01) u_bit1 (O1, address, address, WCLK, WE, D1);
endmodule

module RAM32X2S #(parameter logic [31:0] INIT_00 = '0, INIT_01 = '0) (
    output wire O0, O1, input wire A0, A1, A2, A3, A4, D0, D1, WCLK, WE);
  wire [4:0] address = {A4, A3, A2, A1, A0};
  rc1000_lut_ram_pair #(INIT_00) u_bit0 (O0, address, WCLK, WE, D0);
  rc1000_lut_ram_pair #(INIT_01) u_bit1 (O1, address, WCLK, WE, D1);
endmodule

module RAM16X4S #(parameter logic [15:0] INIT_00 = '0, INIT_01 = '0, INIT_02 = '0, INIT_03 = '0) (
    output wire O0, O1, O2, O3, input wire A0, A1, A2, A3, D0, D1, D2, D3, WCLK, WE);
  wire [3:0] address = {A3, A2, A1, A0};
  rc1000_lut_ram #(INIT_00) u_bit0 (O0, address, address, WCLK, WE, D0);
  rc1000_lut_ram #(INIT_01) u_bit1 (O1, address, address, WCLK, WE, D1);
  rc1000_lut_ram #(INIT_02) u_bit2 (O2, address, address, WCLK, WE, D2);
  rc1000_lut_ram #(INIT_03) u_bit3 (O3, address, address, WCLK, WE, D3);
endmodule

module RAM32X4S #(parameter logic [31:0] INIT_00 = '0, INIT_01 = '0, INIT_02 = '0, INIT_03 = '0) (
    output wire O0, O1, O2, O3, input wire A0, A1, A2, A3, A4, D0, D1, D2, D3, WCLK, WE);
  wire [4:0] address = {A4, A3, A2, A1, A0};
  rc1000_lut_ram_pair #(INIT_00) u_bit0 (O0, address, WCLK, WE, D0);
  rc1000_lut_ram_pair #(INIT_01) u_bit1 (O1, address, WCLK, WE, D1);
  rc1000_lut_ram_pair #(INIT_02) u_bit2 (O2, address, WCLK, WE, D2);
  rc1000_lut_ram_pair #(INIT_03) u_bit3 (O3, address, WCLK, WE, D3);
endmodule

/* verilator lint_restore */
