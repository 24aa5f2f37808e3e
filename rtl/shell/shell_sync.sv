// Two flip-flops that bring a level, or a Gray code, into a clock domain. Logic can act on a change
// at the third edge after it.
module shell_sync #(
    parameter int Width = 1
) (
    input  logic             clk_i,
    input  logic             clear_i,
    input  logic [Width-1:0] async_i,
    output logic [Width-1:0] sync_o
);

  logic [Width-1:0] first_q;

  always_ff @(posedge clk_i) begin
    sync_o  <= clear_i ? '0 : first_q;
    first_q <= clear_i ? '0 : async_i;
  end

endmodule
