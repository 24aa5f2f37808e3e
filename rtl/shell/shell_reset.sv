// Resets the memory clock domain (mclk_i) and the core clock domain (vclk_i) in an order that is
// safe for the clock crossings (the FIFOs and the mailbox), at any clock ratio. A reset starts in
// the memory domain, and is a four-phase handshake:
//
//   1. The memory domain stops using the crossings, and lowers run_q.
//   2. The core domain sees that, clears its ends, keeps them clear, and lowers core_running_q.
//   3. The memory domain sees that, clears its ends, and raises run_q.
//   4. The core domain sees that, and raises core_running_q. Once that is seen, the reset is over.
//
// So each end of a crossing is cleared only while the other end is not in use. Flip-flops that
// power up as zeros start in phase 3.
module shell_reset (
    input logic mclk_i,
    input logic vclk_i,

    // Either input starts a reset. The reset does not end while held_i is high. held_i may rise in any
    // phase, so it must last several edges of both clocks. request_i is a pulse, allowed while ready_o.
    input logic held_i,
    input logic request_i,

    output logic ready_o,         // the memory domain may use the crossings
    output logic memory_clear_o,
    output logic core_clear_o     // in the core domain
);

  logic run_q, run_seen, core_running_q, core_running_seen;

  always_ff @(posedge mclk_i) begin
    if (held_i || request_i) run_q <= 1'b0;
    else if (!core_running_seen) run_q <= 1'b1;
  end

  shell_sync u_to_core (
      .clk_i  (vclk_i),
      .clear_i(1'b0),
      .async_i(run_q),
      .sync_o (run_seen)
  );

  always_ff @(posedge vclk_i) core_running_q <= run_seen;

  shell_sync u_to_memory (
      .clk_i  (mclk_i),
      .clear_i(1'b0),
      .async_i(core_running_q),
      .sync_o (core_running_seen)
  );

  assign ready_o = run_q && core_running_seen;
  assign memory_clear_o = !run_q && !core_running_seen;
  assign core_clear_o = !run_seen;

endmodule
