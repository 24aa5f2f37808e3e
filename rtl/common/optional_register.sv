// An optional pipeline stage: a register if Present, and otherwise a wire.
module optional_register #(
    parameter int Width   = 1,
    parameter bit Present = 1
) (
    /* verilator lint_off UNUSEDSIGNAL */  // unused if Present is 0
    input logic clk_i,
    input logic enable_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic [Width-1:0] d_i,
    output logic [Width-1:0] q_o
);

  if (Present) begin : g_register
    always_ff @(posedge clk_i) if (enable_i) q_o <= d_i;
  end else begin : g_wire
    assign q_o = d_i;
  end

endmodule
