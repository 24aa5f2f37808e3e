// The handshake that passes a cipher key or a CTR counter from the memory clock domain (mclk_i) to
// the core clock domain (vclk_i). One toggle crosses in each direction. The data does not pass
// through this module: the sender holds it stable until empty_o, so the core domain may read it
// without a synchroniser.
module shell_mailbox (
    input  logic mclk_i,
    input  logic memory_clear_i,
    input  logic post_i,          // only while empty_o
    output logic empty_o,

    input  logic vclk_i,
    input  logic core_clear_i,
    output logic valid_o,
    input  logic ready_i
);

  logic posted_q, posted_seen, taken_q, taken_seen;

  always_ff @(posedge mclk_i) posted_q <= !memory_clear_i && (posted_q ^ post_i);

  shell_sync u_to_core (
      .clk_i  (vclk_i),
      .clear_i(core_clear_i),
      .async_i(posted_q),
      .sync_o (posted_seen)
  );

  always_ff @(posedge vclk_i) taken_q <= !core_clear_i && (taken_q ^ (valid_o && ready_i));

  shell_sync u_to_memory (
      .clk_i  (mclk_i),
      .clear_i(memory_clear_i),
      .async_i(taken_q),
      .sync_o (taken_seen)
  );

  assign valid_o = posted_seen != taken_q && !core_clear_i;
  assign empty_o = posted_q == taken_seen;

endmodule
