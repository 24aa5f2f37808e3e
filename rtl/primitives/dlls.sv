// The delay-locked loops of the Virtex-E, for a simulation that has no delays.
//
// Every output has the right edges in the right order. An edge that belongs a quarter of a period
// after an edge of CLKIN occurs at the time of that edge, after its registers have changed. So a
// waveform shows CLK90 equal to CLK0, and does not show the pulses of CLK2X. With a CLKDV_DIVIDE of
// 1.5 or 2.5, CLKDV falls a quarter of CLKIN's period early.
//
// LOCKED rises at the 16th rising edge of CLKIN after power-up or RST. The device needs tens of
// microseconds, and its clocks are not valid before then. Here they always run.

/* verilator lint_save */
/* verilator lint_off DECLFILENAME */
/* verilator lint_off MODDUP */
/* verilator lint_off TIMESCALEMOD */
/* verilator lint_off SYNCASYNCNET */

(* blackbox *)
module rc1000_dll #(
    parameter int HalfPeriods = 4  // of clk_i, in one period of divided_o
) (
    output wire clk90_o, doubled_o, divided_o, locked_o,
    input  wire clk_i, reset_i
);

  localparam int LockCycles = 16;

  logic rise_q, fall_q, level_at_doubled_q;
  int high_phase_q, low_phase_q, cycles_q;

  initial begin
    {rise_q, fall_q, level_at_doubled_q} = '0;
    high_phase_q = 0;
    low_phase_q = HalfPeriods - 1;
    cycles_q = 0;
  end

  // clk90_o changes together with the registers that clk_i clocks, so it follows their updates.
  always @(posedge clk_i) rise_q <= !fall_q;
  always @(negedge clk_i) fall_q <= rise_q;
  assign clk90_o   = rise_q ^ fall_q;
  assign doubled_o = clk_i ^ clk90_o;

  // A register's output would change after the data that the same edge launches. So each level of
  // divided_o is computed half a period early, and clk_i selects it.
  always @(posedge clk_i) low_phase_q <= (high_phase_q + 1) % HalfPeriods;
  always @(negedge clk_i) high_phase_q <= (low_phase_q + 1) % HalfPeriods;
  assign divided_o = clk_i ? high_phase_q < HalfPeriods / 2 : low_phase_q < HalfPeriods / 2;

  always @(posedge clk_i or posedge reset_i) begin
    if (reset_i) cycles_q <= 0;
    else if (!locked_o) cycles_q <= cycles_q + 1;
  end
  assign locked_o = cycles_q == LockCycles;

`ifndef SYNTHESIS
  initial begin
    case (HalfPeriods)
      3, 4, 5, 6, 8, 10, 16, 32: ;
      default: $fatal(1, "CLKDV_DIVIDE must be 1.5, 2, 2.5, 3, 4, 5, 8 or 16");
    endcase
  end

  // doubled_o loses edges if clk_i is itself a pulse of zero length.
  always @(posedge doubled_o) level_at_doubled_q <= clk_i;
  always @(posedge clk_i or negedge clk_i) begin
    if (locked_o && level_at_doubled_q == clk_i) begin
      $fatal(1, "A DLL whose CLKIN is the CLK2X of another DLL cannot be simulated. Use one DLL");
    end
  end
`endif

endmodule

// The feedback only removes the delay of the clock network, which is zero here.
/* verilator lint_off UNUSEDPARAM */
/* verilator lint_off UNUSEDSIGNAL */

`define RC1000_DLL_PARAMETERS \
  parameter real CLKDV_DIVIDE = 2.0, \
  parameter DUTY_CYCLE_CORRECTION = "TRUE", FACTORY_JF = 16'hC080, STARTUP_WAIT = "FALSE"

module CLKDLL #(`RC1000_DLL_PARAMETERS) (
    output wire CLK0, CLK180, CLK270, CLK2X, CLK90, CLKDV, LOCKED,
    input  wire CLKFB, CLKIN, RST
);
  rc1000_dll #($rtoi(2 * CLKDV_DIVIDE)) u_core (CLK90, CLK2X, CLKDV, LOCKED, CLKIN, RST);
  assign CLK0 = CLKIN, CLK180 = !CLKIN, CLK270 = !CLK90;
endmodule

module CLKDLLE #(`RC1000_DLL_PARAMETERS) (
    output wire CLK0, CLK180, CLK270, CLK2X, CLK2X180, CLK90, CLKDV, LOCKED,
    input  wire CLKFB, CLKIN, RST
);
  rc1000_dll #($rtoi(2 * CLKDV_DIVIDE)) u_core (CLK90, CLK2X, CLKDV, LOCKED, CLKIN, RST);
  assign CLK0 = CLKIN, CLK180 = !CLKIN, CLK270 = !CLK90, CLK2X180 = !CLK2X;
endmodule

module CLKDLLHF #(`RC1000_DLL_PARAMETERS) (
    output wire CLK0, CLK180, CLKDV, LOCKED,
    input  wire CLKFB, CLKIN, RST
);
  wire clk90, doubled;
  rc1000_dll #($rtoi(2 * CLKDV_DIVIDE)) u_core (clk90, doubled, CLKDV, LOCKED, CLKIN, RST);
  assign CLK0 = CLKIN, CLK180 = !CLKIN;
endmodule

/* verilator lint_restore */
