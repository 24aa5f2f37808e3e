// The buffers, LUTs, ROMs, multiplexers and carry logic of the Virtex-E. A name that ends in _L has
// the local output LO in place of O, and one that ends in _D has both.
//
// These rules apply to every file in this directory:
// - Ports are in Xilinx's order: the outputs, and then the inputs, each in alphabetical order.
// - A primitive instantiates only rc1000_* modules, so a user can replace any one primitive.
// - Yosys does not optimise a module that is marked as a black box. sw/explore/netlist.cpp counts
//   it as the resource that the designer chose.

/* verilator lint_save */
/* verilator lint_off DECLFILENAME */
/* verilator lint_off MODDUP */
/* verilator lint_off TIMESCALEMOD */

(* blackbox *)
module rc1000_lut #(
    parameter logic [15:0] Init = '0
) (
    output wire       data_o,
    input  wire [3:0] address_i
);
  assign data_o = Init[address_i];
endmodule

// A slice has these multiplexers and gates in addition to its LUTs.

(* blackbox *)
module rc1000_slice_mux (output wire data_o, input wire select_i, low_i, high_i);
  assign data_o = select_i ? high_i : low_i;
endmodule

(* blackbox *)
module rc1000_slice_xor (output wire data_o, input wire a_i, b_i);
  assign data_o = a_i ^ b_i;
endmodule

// Constants and buffers.

module GND (output wire G);
  assign G = 1'b0;
endmodule

module VCC (output wire P);
  assign P = 1'b1;
endmodule

module INV (output wire O, input wire I);
  assign O = !I;
endmodule

module BUF (output wire O, input wire I);
  assign O = I;
endmodule

module BUFG (output wire O, input wire I);
  assign O = I;
endmodule

module BUFGP (output wire O, input wire I);
  assign O = I;
endmodule

// The electrical parameters of a pad have no effect.
/* verilator lint_off UNUSEDPARAM */

module IBUF #(parameter IOSTANDARD = "LVTTL") (output wire O, input wire I);
  assign O = I;
endmodule

module IBUFG #(parameter IOSTANDARD = "LVTTL") (output wire O, input wire I);
  assign O = I;
endmodule

module OBUF #(parameter IOSTANDARD = "LVTTL", DRIVE = 12, SLEW = "SLOW") (
    output wire O, input wire I);
  assign O = I;
endmodule

/* verilator lint_on UNUSEDPARAM */

// LUTs and ROMs. Bit n of INIT is the output for the inputs n, where I0 or A0 is the lowest bit.

module LUT1 #(parameter logic [1:0] INIT = '0) (output wire O, input wire I0);
  rc1000_lut #(16'(INIT)) u_core (O, {3'b0, I0});
endmodule

module LUT1_L #(parameter logic [1:0] INIT = '0) (output wire LO, input wire I0);
  rc1000_lut #(16'(INIT)) u_core (LO, {3'b0, I0});
endmodule

module LUT1_D #(parameter logic [1:0] INIT = '0) (output wire LO, O, input wire I0);
  rc1000_lut #(16'(INIT)) u_core (O, {3'b0, I0});
  assign LO = O;
endmodule

module LUT2 #(parameter logic [3:0] INIT = '0) (output wire O, input wire I0, I1);
  rc1000_lut #(16'(INIT)) u_core (O, {2'b0, I1, I0});
endmodule

module LUT2_L #(parameter logic [3:0] INIT = '0) (output wire LO, input wire I0, I1);
  rc1000_lut #(16'(INIT)) u_core (LO, {2'b0, I1, I0});
endmodule

module LUT2_D #(parameter logic [3:0] INIT = '0) (output wire LO, O, input wire I0, I1);
  rc1000_lut #(16'(INIT)) u_core (O, {2'b0, I1, I0});
  assign LO = O;
endmodule

module LUT3 #(parameter logic [7:0] INIT = '0) (output wire O, input wire I0, I1, I2);
  rc1000_lut #(16'(INIT)) u_core (O, {1'b0, I2, I1, I0});
endmodule

module LUT3_L #(parameter logic [7:0] INIT = '0) (output wire LO, input wire I0, I1, I2);
  rc1000_lut #(16'(INIT)) u_core (LO, {1'b0, I2, I1, I0});
endmodule

module LUT3_D #(parameter logic [7:0] INIT = '0) (output wire LO, O, input wire I0, I1, I2);
  rc1000_lut #(16'(INIT)) u_core (O, {1'b0, I2, I1, I0});
  assign LO = O;
endmodule

module LUT4 #(parameter logic [15:0] INIT = '0) (output wire O, input wire I0, I1, I2, I3);
  rc1000_lut #(INIT) u_core (O, {I3, I2, I1, I0});
endmodule

module LUT4_L #(parameter logic [15:0] INIT = '0) (output wire LO, input wire I0, I1, I2, I3);
  rc1000_lut #(INIT) u_core (LO, {I3, I2, I1, I0});
endmodule

module LUT4_D #(parameter logic [15:0] INIT = '0) (output wire LO, O, input wire I0, I1, I2, I3);
  rc1000_lut #(INIT) u_core (O, {I3, I2, I1, I0});
  assign LO = O;
endmodule

module ROM16X1 #(parameter logic [15:0] INIT = '0) (output wire O, input wire A0, A1, A2, A3);
  rc1000_lut #(INIT) u_core (O, {A3, A2, A1, A0});
endmodule

module ROM32X1 #(parameter logic [31:0] INIT = '0) (output wire O, input wire A0, A1, A2, A3, A4);
  wire low, high;
  rc1000_lut #(INIT[15:0]) u_low (low, {A3, A2, A1, A0});
  rc1000_lut #(INIT[31:16]) u_high (high, {A3, A2, A1, A0});
  rc1000_slice_mux u_mux (O, A4, low, high);
endmodule

// Wide multiplexers and the carry chain.

module MUXF5 (output wire O, input wire I0, I1, S);
  rc1000_slice_mux u_core (O, S, I0, I1);
endmodule

module MUXF5_L (output wire LO, input wire I0, I1, S);
  rc1000_slice_mux u_core (LO, S, I0, I1);
endmodule

module MUXF5_D (output wire LO, O, input wire I0, I1, S);
  rc1000_slice_mux u_core (O, S, I0, I1);
  assign LO = O;
endmodule

module MUXF6 (output wire O, input wire I0, I1, S);
  rc1000_slice_mux u_core (O, S, I0, I1);
endmodule

module MUXF6_L (output wire LO, input wire I0, I1, S);
  rc1000_slice_mux u_core (LO, S, I0, I1);
endmodule

module MUXF6_D (output wire LO, O, input wire I0, I1, S);
  rc1000_slice_mux u_core (O, S, I0, I1);
  assign LO = O;
endmodule

module MUXCY (output wire O, input wire CI, DI, S);
  rc1000_slice_mux u_core (O, S, DI, CI);
endmodule

module MUXCY_L (output wire LO, input wire CI, DI, S);
  rc1000_slice_mux u_core (LO, S, DI, CI);
endmodule

module MUXCY_D (output wire LO, O, input wire CI, DI, S);
  rc1000_slice_mux u_core (O, S, DI, CI);
  assign LO = O;
endmodule

module XORCY (output wire O, input wire CI, LI);
  rc1000_slice_xor u_core (O, CI, LI);
endmodule

module XORCY_L (output wire LO, input wire CI, LI);
  rc1000_slice_xor u_core (LO, CI, LI);
endmodule

module XORCY_D (output wire LO, O, input wire CI, LI);
  rc1000_slice_xor u_core (O, CI, LI);
  assign LO = O;
endmodule

module MULT_AND (output wire LO, input wire I0, I1);
  rc1000_slice_mux u_core (LO, I0, 1'b0, I1);
endmodule

/* verilator lint_restore */
