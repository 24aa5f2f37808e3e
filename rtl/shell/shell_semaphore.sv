// Shares an SRAM bank between the fetch mover (which reads input blocks) and the write-back mover
// (which writes results), and paces the holder's accesses.
//
// A mover holds the semaphore for one block, which is four accesses. Ownership changes without a
// dead cycle, and the movers alternate when both request the semaphore.
module shell_semaphore (
    input logic       clk_i,
    input logic       clear_i,
    input logic [4:0] access_cycles_i,

    input logic fetch_wants_i,
    input logic write_wants_i,

    output logic       write_wins_o,  // the write-back mover is granted at this edge
    output logic       held_o,
    output logic       writing_o,     // the current or last holder is the write-back mover
    output logic [1:0] word_o,
    output logic       word_ends_o,   // an access ends at this edge
    output logic       block_ends_o
);

  logic [4:0] cycle_q;  // the cycle within the access, counted from 1
  logic free;

  assign word_ends_o = held_o && cycle_q == access_cycles_i;
  assign block_ends_o = word_ends_o && word_o == 2'd3;
  assign free = !held_o || block_ends_o;
  assign write_wins_o = free && write_wants_i && !(fetch_wants_i && writing_o);

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      held_o <= 1'b0;
      writing_o <= 1'b0;
      word_o <= '0;
      cycle_q <= 5'd1;
    end else begin
      if (free) held_o <= fetch_wants_i || write_wants_i;
      if (free && (fetch_wants_i || write_wants_i)) writing_o <= write_wins_o;
      if (word_ends_o) word_o <= word_o + 2'd1;
      if (held_o) cycle_q <= word_ends_o ? 5'd1 : cycle_q + 5'd1;
    end
  end

endmodule
