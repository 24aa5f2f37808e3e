// One interrupt output of a design, which may be a level or a pulse.
//
// A rising edge is latched until clear_i, so that a pulse is not lost. A level that falls after the
// host has accessed the design counts as acknowledged, and leaves nothing latched.
module rc1000_interrupt (
    input logic clk_i,
    input logic reset_i,

    input  logic line_i,
    input  logic accessed_i,  // the host starts an access to a slave or a port
    input  logic clear_i,
    output logic pending_o
);

  logic line_q, latched_q, acknowledged_q;

  assign pending_o = line_q || latched_q;

  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      {line_q, latched_q, acknowledged_q} <= '0;
    end else begin
      line_q <= line_i;
      acknowledged_q <= line_i && line_q && (acknowledged_q || accessed_i);
      if (line_i && !line_q) latched_q <= 1'b1;
      else if (clear_i || acknowledged_q) latched_q <= 1'b0;
    end
  end

endmodule
