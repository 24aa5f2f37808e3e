// Counts the memory clocks for which any lane, and each lane, has been at work. A reply takes many
// cycles to send, so it is read from a copy of all five that was made at one edge.
module shell_timers (
    input logic       clk_i,
    input logic       clear_i,
    input logic [3:0] working_i,

    input  logic       copy_i,
    input  logic       advance_i,  // to the copy's next byte
    output logic [7:0] byte_o
);

  logic [47:0] any_q, lane0_q, lane1_q, lane2_q, lane3_q;
  logic [239:0] copy_q;

  assign byte_o = copy_q[7:0];

  always_ff @(posedge clk_i) begin
    if (copy_i) copy_q <= {lane3_q, lane2_q, lane1_q, lane0_q, any_q};
    else if (advance_i) copy_q <= copy_q >> 8;
  end

  always_ff @(posedge clk_i) begin
    any_q   <= clear_i ? '0 : any_q + {47'd0, |working_i};
    lane0_q <= clear_i ? '0 : lane0_q + {47'd0, working_i[0]};
    lane1_q <= clear_i ? '0 : lane1_q + {47'd0, working_i[1]};
    lane2_q <= clear_i ? '0 : lane2_q + {47'd0, working_i[2]};
    lane3_q <= clear_i ? '0 : lane3_q + {47'd0, working_i[3]};
  end

endmodule
