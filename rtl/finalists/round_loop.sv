// The state register and the control of a cipher that does one round per cycle.
//
// The last round's result is output combinationally, and the next block enters at the edge at which
// that result is accepted. So the interval between blocks and the latency both equal the number of
// rounds.
module round_loop (
    input logic clk_i,
    input logic rst_ni,

    input logic       key_usable_i,
    input logic [4:0] last_round_i,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] first_state_i,

    output logic out_valid_o,
    input  logic out_ready_i,

    // The round that is being computed, counted from 0, with its input and its output.
    output logic [  4:0] round_o,
    output logic [127:0] state_o,
    input  logic [127:0] next_state_i,
    output logic         continues_o    // another round begins at the next edge
);

  logic occupied_q, starts;

  assign out_valid_o = occupied_q && round_o == last_round_i;
  assign continues_o = occupied_q && !out_valid_o;
  assign in_ready_o = key_usable_i && (!occupied_q || out_valid_o && out_ready_i);
  assign starts = in_valid_i && in_ready_o;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) occupied_q <= 1'b0;
    else occupied_q <= starts || continues_o || out_valid_o && !out_ready_i;

    if (continues_o) begin
      round_o <= round_o + 5'd1;
      state_o <= next_state_i;
    end else if (starts) begin
      round_o <= '0;
      state_o <= first_state_i;
    end
  end

endmodule
