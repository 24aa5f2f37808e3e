// Counts the steps of key expansion. If a key is accepted at edge 0, step n is done at edge n + 1.
// A block may enter before the last step, as long as each round key is computed before it is
// needed.
module key_sequencer #(
    parameter int Steps = 1,
    parameter int FirstBlock = 2  // the earliest edge at which a block may enter, 2 to Steps + 1
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic       key_valid_i,
    output logic       stepping_o,
    output logic [6:0] step_o,
    output logic       key_usable_o
);

  always_ff @(posedge clk_i) begin
    if (!rst_ni || key_valid_i) begin
      stepping_o <= rst_ni;
      step_o <= '0;
      key_usable_o <= 1'b0;
    end else if (stepping_o) begin
      stepping_o <= step_o != 7'(Steps - 1);
      step_o <= step_o + 7'd1;
      if (step_o == 7'(FirstBlock - 2)) key_usable_o <= 1'b1;
    end
  end

endmodule
