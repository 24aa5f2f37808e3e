// Counts the memory clock cycles in which each of the four lanes (one per SRAM bank) is busy, and
// those in which any lane is busy. A reply takes many cycles to send, so it is read from a snapshot
// of all five counters taken at one edge.
module shell_timers (
    input logic       clk_i,
    input logic       clear_i,
    input logic [3:0] working_i,

    input  logic       copy_i,
    input  logic [4:0] place_i,  // the index of a byte in the snapshot
    output logic [7:0] byte_o
);

  logic [47:0] any_q, lane0_q, lane1_q, lane2_q, lane3_q;
  logic [255:0] copy_q;

  assign byte_o = copy_q[8*place_i+:8];

  always_ff @(posedge clk_i) begin
    if (copy_i) copy_q <= {16'd0, lane3_q, lane2_q, lane1_q, lane0_q, any_q};
  end

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      {any_q, lane0_q, lane1_q, lane2_q, lane3_q} <= '0;
    end else begin
      if (working_i != '0) any_q <= any_q + 48'd1;
      if (working_i[0]) lane0_q <= lane0_q + 48'd1;
      if (working_i[1]) lane1_q <= lane1_q + 48'd1;
      if (working_i[2]) lane2_q <= lane2_q + 48'd1;
      if (working_i[3]) lane3_q <= lane3_q + 48'd1;
    end
  end

endmodule
