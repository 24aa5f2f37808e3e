// The properties of shell_fifo and shell_reset that tests/rtl/test_shell.py proves by induction.
//
// Every input is unconstrained at every step, including the two clocks: they may have any ratio and
// phase, stop, or rise together. Words are numbered as they are written and as they are read. The
// prover chooses one number, and the word with that number is stored for comparison.
module fifo_proof #(
    parameter int AddrBits = 2,
    parameter int CoreWrites = 0  // the FIFO is a lane's from_core, and not its to_core
) (
    input logic mclk_i,
    input logic vclk_i,
    input logic reset_i,
    input logic write_i,
    input logic read_i,
    input logic data_i
);

  (* anyconst *) logic [AddrBits:0] depth;
  (* anyconst *) logic [AddrBits+1:0] chosen;

  logic ready, memory_clear, core_clear;
  logic wclk, wclear, may_write, wready;
  logic rclk, rclear, may_read, rvalid, rdata;

  assign {wclk, wclear, may_write, rclk, rclear, may_read} = CoreWrites != 0
      ? {vclk_i, core_clear, !core_clear, mclk_i, memory_clear, ready}
      : {mclk_i, memory_clear, ready, vclk_i, core_clear, !core_clear};

  shell_reset u_reset (
      .mclk_i,
      .vclk_i,
      .held_i        (1'b0),
      .request_i     (reset_i && ready),
      .ready_o       (ready),
      .memory_clear_o(memory_clear),
      .core_clear_o  (core_clear)
  );

  shell_fifo #(
      .Width   (1),
      .AddrBits(AddrBits)
  ) u_fifo (
      .depth_i (depth),
      .wclk_i  (wclk),
      .wclear_i(wclear),
      .wvalid_i(write_i && may_write),
      .wready_o(wready),
      .wdata_i (data_i),
      .wlevel_o(),
      .rclk_i  (rclk),
      .rclear_i(rclear),
      .rvalid_o(rvalid),
      .rready_i(read_i && may_read),
      .rdata_o (rdata)
  );

  // Flattening connects these wires to the internal signals of the same names.
  (* hierconn *) logic [AddrBits:0] \u_fifo.wcount_q , \u_fifo.wgray_q , \u_fifo.wgray_seen ;
  (* hierconn *) logic [AddrBits:0] \u_fifo.rcount_q , \u_fifo.rgray_q , \u_fifo.rgray_seen ;
  (* hierconn *) logic [AddrBits:0] \u_fifo.u_to_reader.first_q , \u_fifo.u_to_writer.first_q ;
  (* hierconn *) logic \u_reset.run_q , \u_reset.u_to_core.first_q , \u_reset.run_seen ;
  (* hierconn *) logic \u_reset.core_running_q , \u_reset.u_to_memory.first_q ;
  (* hierconn *) logic \u_reset.core_running_seen ;

  // A bit more than the FIFO's own counts have, so that no difference is ambiguous.
  typedef logic [AddrBits+1:0] count_t;

  count_t written, read, level;
  logic [AddrBits:0] wflips, rflips, wgray_before, rgray_before;
  logic remembered;
  logic [1:0] withheld, blocked;  // consecutive edges of needless stall, for the reader and the writer

  assign level  = written - read;
  assign wflips = \u_fifo.wgray_q ^ wgray_before;
  assign rflips = \u_fifo.rgray_q ^ rgray_before;

  always_ff @(posedge wclk) begin
    if (wclear) written <= '0;
    else if (write_i && may_write && wready) written <= written + 1'b1;
    if (may_write && wready && written == chosen) remembered <= data_i;
    blocked <= ready && !wready && level < depth ? blocked + 2'd1 : 2'd0;
    wgray_before <= wclear ? '0 : \u_fifo.wgray_q ;
  end

  always_ff @(posedge rclk) begin
    if (rclear) read <= '0;
    else if (read_i && may_read && rvalid) read <= read + 1'b1;
    withheld <= ready && !rvalid && level != '0 ? withheld + 2'd1 : 2'd0;
    rgray_before <= rclear ? '0 : \u_fifo.rgray_q ;
  end

  // ---- What is proved ----

  always_comb begin
    assume (depth >= 1 && depth <= 2 ** AddrBits);

    // No word is read twice, or before it is written.
    if (may_read && rvalid) assert (level != '0);
    // The nth word out is the nth word in.
    if (may_read && rvalid && read == chosen) assert (rdata == remembered);
    // No word is accepted while the FIFO is full.
    if (may_write && wready) assert (level < depth);
    // Neither data nor free space is hidden for longer than the synchroniser's delay.
    assert (withheld < 2'd3 && blocked < 2'd3);
    // Except in a reset, each count that crosses changes one bit at a time. So a flip-flop that
    // samples it during a change, and settles either way, gives a value that this model covers.
    assert ((wflips & (wflips - 1'b1)) == '0 && (rflips & (rflips - 1'b1)) == '0);
  end

  // ---- Lemmas that the induction needs. These are proved too, and not assumed. ----

`ifdef LEMMAS
  function automatic logic [AddrBits:0] gray_of(input logic [AddrBits:0] count);
    gray_of = count ^ (count >> 1);
  endfunction

  function automatic count_t gap(input count_t older, input count_t newer);
    gap = newer - older;
  endfunction

  // What the synchronisers hold, as plain numbers.
  count_t r_first, r_seen, w_first, w_seen;
  always_ff @(posedge wclk) {r_seen, r_first} <= wclear ? '0 : {r_first, read};
  always_ff @(posedge rclk) {w_seen, w_first} <= rclear ? '0 : {w_first, written};

  // The two ends are consistent, except between the clearing of the first and of the second.
  logic agree;
  assign agree = \u_reset.run_q || \u_reset.core_running_q ;

  // The six counts are then in order, and differ by at most the depth. The solver is much faster
  // with one assertion for each pair than with one chain.
  localparam int Bits = AddrBits + 2;
  logic [6*Bits-1:0] counts;
  assign counts = {written, w_first, w_seen, read, r_first, r_seen};
  for (genvar older = 0; older < 6; older++) begin : g_older
    for (genvar newer = older + 1; newer < 6; newer++) begin : g_newer
      always_comb if (agree) assert (gap(counts[Bits*older+:Bits], counts[Bits*newer+:Bits]) <= depth);
    end
  end

  // During a reset, a single transition travels around this ring of flip-flops.
  logic [5:0] ring;
  logic [4:0] transitions;
  assign ring = {
    \u_reset.run_q ,
    \u_reset.u_to_core.first_q ,
    \u_reset.run_seen ,
    \u_reset.core_running_q ,
    \u_reset.u_to_memory.first_q ,
    \u_reset.core_running_seen
  };
  assign transitions = ring[5:1] ^ ring[4:0];

  logic [2**AddrBits-1:0] words;  // the test connects this to the FIFO's memory

  always_comb begin
    assert ((transitions & (transitions - 1'b1)) == '0);
    assert (\u_fifo.wcount_q == written[AddrBits:0] && \u_fifo.wgray_q == gray_of(written));
    assert (\u_fifo.rcount_q == read[AddrBits:0] && \u_fifo.rgray_q == gray_of(read));
    assert (\u_fifo.u_to_reader.first_q == gray_of(w_first));
    assert (\u_fifo.u_to_writer.first_q == gray_of(r_first));
    assert (\u_fifo.wgray_seen == gray_of(w_seen) && \u_fifo.rgray_seen == gray_of(r_seen));

    if (!\u_reset.core_running_q ) begin
      if (CoreWrites != 0) assert ({written, r_first, r_seen, blocked} == '0);
      else assert ({read, w_first, w_seen, withheld} == '0);
    end

    if (agree) begin
      if (gap(read, chosen) < level) assert (words[chosen[AddrBits-1:0]] == remembered);
      if (rvalid && read == chosen) assert (rdata == remembered);
      if (withheld >= 2'd1) assert (w_first != read);
      if (withheld >= 2'd2) assert (w_seen != read);
      if (blocked >= 2'd1) assert (gap(r_first, written) < depth);
      if (blocked >= 2'd2) assert (gap(r_seen, written) < depth);
    end
  end
`endif

endmodule
