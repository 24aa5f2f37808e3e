// The flip-flops and latches of the Virtex-E. The letters after FD or LD name the inputs: C is an
// asynchronous clear, P an asynchronous preset, R a synchronous reset, S a synchronous set, and E
// an enable. Clear has priority over preset, and reset over set. INIT is the value at power-up.

/* verilator lint_save */
/* verilator lint_off DECLFILENAME */
/* verilator lint_off MODDUP */
/* verilator lint_off TIMESCALEMOD */
/* verilator lint_off LATCH */

module rc1000_flip_flop #(
    parameter logic Init = 1'b0
) (
    output logic q_o,
    input  wire  clk_i, d_i, enable_i,
    input  wire  clear_i, preset_i,  // asynchronous
    input  wire  reset_i, set_i      // synchronous, and independent of enable_i
);

  // This signal also has a rising edge if clear_i ends while preset_i is high.
  wire preset = preset_i && !clear_i;

  initial q_o = Init;

  always @(posedge clk_i or posedge clear_i or posedge preset) begin
    if (clear_i) q_o <= 1'b0;
    else if (preset) q_o <= 1'b1;
    else if (reset_i) q_o <= 1'b0;
    else if (set_i) q_o <= 1'b1;
    else if (enable_i) q_o <= d_i;
  end

endmodule

module rc1000_latch #(
    parameter logic Init = 1'b0
) (
    output logic q_o,
    input  wire  gate_i, d_i, clear_i
);

  initial q_o = Init;

  always @* if (clear_i || gate_i) q_o = d_i && !clear_i;

endmodule

// Flip-flops for the rising edge.

module FD #(parameter logic INIT = 1'b0) (output wire Q, input wire C, D);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, 1'b1, 1'b0, 1'b0, 1'b0, 1'b0);
endmodule

module FDE #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, D);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, CE, 1'b0, 1'b0, 1'b0, 1'b0);
endmodule

module FDC #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CLR, D);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, 1'b1, CLR, 1'b0, 1'b0, 1'b0);
endmodule

module FDCE #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, CLR, D);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, CE, CLR, 1'b0, 1'b0, 1'b0);
endmodule

module FDP #(parameter logic INIT = 1'b1) (output wire Q, input wire C, D, PRE);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, 1'b1, 1'b0, PRE, 1'b0, 1'b0);
endmodule

module FDPE #(parameter logic INIT = 1'b1) (output wire Q, input wire C, CE, D, PRE);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, CE, 1'b0, PRE, 1'b0, 1'b0);
endmodule

module FDCP #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CLR, D, PRE);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, 1'b1, CLR, PRE, 1'b0, 1'b0);
endmodule

module FDCPE #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, CLR, D, PRE);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, CE, CLR, PRE, 1'b0, 1'b0);
endmodule

module FDR #(parameter logic INIT = 1'b0) (output wire Q, input wire C, D, R);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, 1'b1, 1'b0, 1'b0, R, 1'b0);
endmodule

module FDRE #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, D, R);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, CE, 1'b0, 1'b0, R, 1'b0);
endmodule

module FDS #(parameter logic INIT = 1'b1) (output wire Q, input wire C, D, S);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, 1'b1, 1'b0, 1'b0, 1'b0, S);
endmodule

module FDSE #(parameter logic INIT = 1'b1) (output wire Q, input wire C, CE, D, S);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, CE, 1'b0, 1'b0, 1'b0, S);
endmodule

module FDRS #(parameter logic INIT = 1'b0) (output wire Q, input wire C, D, R, S);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, 1'b1, 1'b0, 1'b0, R, S);
endmodule

module FDRSE #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, D, R, S);
  rc1000_flip_flop #(INIT) u_core (Q, C, D, CE, 1'b0, 1'b0, R, S);
endmodule

// Flip-flops for the falling edge.

module FD_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, D);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, 1'b1, 1'b0, 1'b0, 1'b0, 1'b0);
endmodule

module FDE_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, D);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, CE, 1'b0, 1'b0, 1'b0, 1'b0);
endmodule

module FDC_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CLR, D);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, 1'b1, CLR, 1'b0, 1'b0, 1'b0);
endmodule

module FDCE_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, CLR, D);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, CE, CLR, 1'b0, 1'b0, 1'b0);
endmodule

module FDP_1 #(parameter logic INIT = 1'b1) (output wire Q, input wire C, D, PRE);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, 1'b1, 1'b0, PRE, 1'b0, 1'b0);
endmodule

module FDPE_1 #(parameter logic INIT = 1'b1) (output wire Q, input wire C, CE, D, PRE);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, CE, 1'b0, PRE, 1'b0, 1'b0);
endmodule

module FDCP_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CLR, D, PRE);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, 1'b1, CLR, PRE, 1'b0, 1'b0);
endmodule

module FDCPE_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, CLR, D, PRE);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, CE, CLR, PRE, 1'b0, 1'b0);
endmodule

module FDR_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, D, R);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, 1'b1, 1'b0, 1'b0, R, 1'b0);
endmodule

module FDRE_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, D, R);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, CE, 1'b0, 1'b0, R, 1'b0);
endmodule

module FDS_1 #(parameter logic INIT = 1'b1) (output wire Q, input wire C, D, S);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, 1'b1, 1'b0, 1'b0, 1'b0, S);
endmodule

module FDSE_1 #(parameter logic INIT = 1'b1) (output wire Q, input wire C, CE, D, S);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, CE, 1'b0, 1'b0, 1'b0, S);
endmodule

module FDRS_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, D, R, S);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, 1'b1, 1'b0, 1'b0, R, S);
endmodule

module FDRSE_1 #(parameter logic INIT = 1'b0) (output wire Q, input wire C, CE, D, R, S);
  rc1000_flip_flop #(INIT) u_core (Q, !C, D, CE, 1'b0, 1'b0, R, S);
endmodule

// Latches that are transparent while G is high.

module LD #(parameter logic INIT = 1'b0) (output wire Q, input wire D, G);
  rc1000_latch #(INIT) u_core (Q, G, D, 1'b0);
endmodule

module LDE #(parameter logic INIT = 1'b0) (output wire Q, input wire D, G, GE);
  rc1000_latch #(INIT) u_core (Q, G && GE, D, 1'b0);
endmodule

module LDC #(parameter logic INIT = 1'b0) (output wire Q, input wire CLR, D, G);
  rc1000_latch #(INIT) u_core (Q, G, D, CLR);
endmodule

module LDCE #(parameter logic INIT = 1'b0) (output wire Q, input wire CLR, D, G, GE);
  rc1000_latch #(INIT) u_core (Q, G && GE, D, CLR);
endmodule

/* verilator lint_restore */
