// A FIFO between two clocks that need have nothing in common.
//
// The crossing. Each side counts its own transfers, and sees the other's count through a
// synchroniser. The counts cross in Gray code, in which one bit changes at a time, so a sample taken
// during a change is the old count or the new one. What a side sees is late and never early: the
// writer may think the FIFO fuller than it is, and the reader emptier. The words themselves do not
// need a synchroniser, since each has been at rest for two of the reader's edges before it is used.
//
// The reset hazard. Clearing a count changes many bits at once, and moves it backwards. A side that
// saw that would take stale words, or overwrite new ones. So neither side may be cleared while the
// other is in use, and neither used again until both have been. shell_reset keeps that order.
//
// tests/rtl/fifo_proof.sv proves the two together.
module shell_fifo #(
    parameter int Width = 128,
    parameter int AddrBits = 6
) (
    // The words that may be inside, at most 2 ** AddrBits. The writer's side reads it as it is, so it
    // may change only while nothing is written, or just before a clear.
    input logic [AddrBits:0] depth_i,

    input  logic              wclk_i,
    input  logic              wclear_i,
    input  logic              wvalid_i,
    output logic              wready_o,
    input  logic [ Width-1:0] wdata_i,
    output logic [AddrBits:0] wlevel_o,  // as the writer sees it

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

  // Each bit is the parity of those from it upwards.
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
      // The read is registered, as a block RAM's is, and repeated until its word is known to be there.
      rdata_o  <= words_q[rcount_d[AddrBits-1:0]];
      rgray_q  <= to_gray(rcount_d);
      rcount_q <= rcount_d;
    end
  end

endmodule
