// One interrupt output of a design, which may be a level or a pulse.
//
// A rising edge is latched until clear_i, so that a pulse is not lost. A level that the host has
// acknowledged in the design must leave nothing latched. That is a line which falls during an access,
// or within SettleCycles of its end. A read counts only if the line was high for longer than a pulse.
module rc1000_interrupt (
    input logic clk_i,
    input logic reset_i,

    input  logic line_i,
    input  logic start_i,   // of the host's access to a slave, or its write to a port
    input  logic write_i,
    input  logic finish_i,  // of any access
    input  logic clear_i,
    output logic pending_o
);

  localparam logic [2:0] SettleCycles = 7;
  localparam logic [4:0] PulseCycles = 31;

  logic line_q, latched_q, accessing_q;
  logic [2:0] settling_q;
  logic [4:0] high_cycles_q;

  assign pending_o = line_q || latched_q;

  always_ff @(posedge clk_i) begin
    line_q <= line_i && !reset_i;
    if (reset_i || !line_i) begin
      {accessing_q, settling_q, high_cycles_q} <= '0;
    end else begin
      if (high_cycles_q != PulseCycles) high_cycles_q <= high_cycles_q + 1'b1;
      if (start_i && line_q && (write_i || high_cycles_q == PulseCycles)) accessing_q <= 1'b1;
      else if (finish_i) accessing_q <= 1'b0;
      if (accessing_q) settling_q <= SettleCycles;
      else if (settling_q != 0) settling_q <= settling_q - 1'b1;
    end

    if (reset_i) latched_q <= 1'b0;
    else if (line_i && !line_q) latched_q <= 1'b1;
    else if (clear_i || (!line_i && (accessing_q || settling_q != 0))) latched_q <= 1'b0;
  end

endmodule
