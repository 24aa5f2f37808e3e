// The setup and access phases of one transfer to a design's APB slave.
module rc1000_apb_master (
    input logic clk_i,
    input logic reset_i,

    input  logic start_i,
    output logic finish_o,

    output logic psel_o,
    output logic penable_o,
    input  logic pready_i
);

  assign finish_o = penable_o && pready_i;

  always_ff @(posedge clk_i) begin
    if (reset_i || finish_o) {psel_o, penable_o} <= 2'b00;
    else {psel_o, penable_o} <= {psel_o || start_i, psel_o};
  end

endmodule
