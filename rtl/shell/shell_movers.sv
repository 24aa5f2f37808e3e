// The two movers of a lane, which streams one SRAM bank through the datapath. The fetch mover reads
// the bank's blocks in order, and pushes each as its last word arrives. The write-back mover pops a
// result and then writes it over the input block.
//
// The first byte is the least significant in an SRAM word, and the most significant in a block.
module shell_movers (
    input logic clk_i,

    // The next three inputs are stable while working_i is high.
    input  logic        working_i,
    input  logic [17:0] blocks_i,
    input  logic [ 6:0] fifo_depth_i,
    input  logic [ 4:0] access_cycles_i,
    output logic        finishes_o,       // the last word is written at this edge

    output logic        sram_en_o,
    output logic        sram_we_o,
    output logic [18:0] sram_addr_o,
    output logic [31:0] sram_wdata_o,
    input  logic [31:0] sram_rdata_i,

    input  logic [  6:0] fetched_level_i,
    output logic         fetched_valid_o,
    output logic [127:0] fetched_data_o,

    input  logic         result_valid_i,
    output logic         result_ready_o,
    input  logic [127:0] result_data_i
);

  logic [17:0] fetched_q, written_q;
  logic [127:0] block_q;  // a shift register, used only by the mover that holds the semaphore
  logic held, writing, word_ends, block_ends, fetch_wants;
  logic [1:0] word;
  logic [31:0] word_read;

  // A fetch starts only when its block will have room, counting the one that is pushed at this edge.
  assign fetch_wants = fetched_q + {17'd0, fetched_valid_o} != blocks_i &&
      fetched_level_i + {6'd0, fetched_valid_o} < fifo_depth_i;

  shell_semaphore u_semaphore (
      .clk_i,
      .clear_i      (!working_i),
      .access_cycles_i,
      .fetch_wants_i(fetch_wants),
      .write_wants_i(working_i && result_valid_i),
      .write_wins_o (result_ready_o),
      .held_o       (held),
      .writing_o    (writing),
      .word_o       (word),
      .word_ends_o  (word_ends),
      .block_ends_o (block_ends)
  );

  assign sram_en_o = working_i && held;
  assign sram_we_o = writing;
  assign sram_addr_o = {writing ? written_q[16:0] : fetched_q[16:0], word};
  assign sram_wdata_o = {block_q[103:96], block_q[111:104], block_q[119:112], block_q[127:120]};

  assign fetched_valid_o = working_i && block_ends && !writing;
  assign word_read = {sram_rdata_i[7:0], sram_rdata_i[15:8], sram_rdata_i[23:16], sram_rdata_i[31:24]};
  assign fetched_data_o = {block_q[95:0], word_read};
  assign finishes_o = working_i && block_ends && writing && written_q + 18'd1 == blocks_i;

  always_ff @(posedge clk_i) begin
    if (result_ready_o) block_q <= result_data_i;
    else if (word_ends) block_q <= {block_q[95:0], word_read};
  end

  always_ff @(posedge clk_i) begin
    if (!working_i) begin
      fetched_q <= '0;
      written_q <= '0;
    end else if (block_ends) begin
      if (writing) written_q <= written_q + 18'd1;
      else fetched_q <= fetched_q + 18'd1;
    end
  end

endmodule
