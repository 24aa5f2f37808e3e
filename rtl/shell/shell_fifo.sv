// An asynchronous FIFO: the two clocks may have any ratio and phase.
//
// Clock crossing. Each side counts its transfers, and reads the other side's count through a
// synchroniser. The counts cross in Gray code, in which one bit changes at a time, so a sample
// taken during a change is the old or the new count. The delay is safe: the writer can only
// overestimate the fill level, and the reader can only underestimate it. The data words need no
// synchroniser, because each has been stable for two read clock edges before it is used.
//
// Reset hazard. Clearing a count changes many bits at once and moves it backwards. If the other side
// sampled that, it would read stale words or overwrite new ones. So neither side may be cleared while
// the other is in use, or be used again until both are cleared. shell_reset enforces this order.
//
// tests/rtl/fifo_proof.sv formally verifies this module together with shell_reset.
module shell_fifo #(
    parameter int Width = 128,
    parameter int AddrBits = 6
) (
    // The capacity in words, at most 2 ** AddrBits. The write side reads it without a synchroniser,
    // so it may change only while nothing is written, or just before a clear.
    input logic [AddrBits:0] depth_i,

    input  logic              wclk_i,
    input  logic              wclear_i,
    input  logic              wvalid_i,
    output logic              wready_o,
    input  logic [ Width-1:0] wdata_i,
    output logic [AddrBits:0] wlevel_o,  // the fill level in the write clock domain

    input  logic             rclk_i,
    input  logic             rclear_i,
    output logic             rvalid_o,
    input  logic             rready_i,
    output logic [Width-1:0] rdata_o
);

  // One bit more than an address, to tell full from empty.
  typedef logic [AddrBits:0] count_t;

  function automatic count_t to_gray(input count_t count);
    to_gray = count ^ (count >> 1);
  endfunction

  // Each binary bit is the XOR of the Gray bits at and above its position.
  function automatic count_t from_gray(input count_t gray);
    from_gray = gray;
    for (int span = 1; span <= AddrBits; span *= 2) from_gray = from_gray ^ (from_gray >> span);
  endfunction

  logic [Width-1:0] words_q[2**AddrBits];
  count_t wcount_q, wgray_q, wgray_seen;
  count_t rcount_q, rgray_q, rgray_seen;

  // The writer's side.

  shell_sync #(
      .Width(AddrBits + 1)
  ) u_to_writer (
      .clk_i  (wclk_i),
      .clear_i(wclear_i),
      .async_i(rgray_q),
      .sync_o (rgray_seen)
  );

  assign wlevel_o = wcount_q - from_gray(rgray_seen);
  assign wready_o = wlevel_o < depth_i;

  always_ff @(posedge wclk_i) begin
    if (wclear_i) begin
      wcount_q <= '0;
      wgray_q  <= '0;
    end else if (wvalid_i && wready_o) begin
      words_q[wcount_q[AddrBits-1:0]] <= wdata_i;
      wgray_q <= to_gray(wcount_q + 1'b1);
      wcount_q <= wcount_q + 1'b1;
    end
  end

  // The reader's side.

  shell_sync #(
      .Width(AddrBits + 1)
  ) u_to_reader (
      .clk_i  (rclk_i),
      .clear_i(rclear_i),
      .async_i(wgray_q),
      .sync_o (wgray_seen)
  );

  count_t rcount_d;

  assign rvalid_o = rgray_q != wgray_seen;
  assign rcount_d = rcount_q + {{AddrBits{1'b0}}, rvalid_o && rready_i};

  always_ff @(posedge rclk_i) begin
    if (rclear_i) begin
      rcount_q <= '0;
      rgray_q  <= '0;
    end else if (rready_i || !rvalid_o) begin
      // The read is registered, as in a block RAM, and is repeated until the word is valid.
      rdata_o  <= words_q[rcount_d[AddrBits-1:0]];
      rgray_q  <= to_gray(rcount_d);
      rcount_q <= rcount_d;
    end
  end

endmodule
