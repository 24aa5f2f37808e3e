// Carries a bus's beats from the core clock domain to the banks, and a response for each back, in
// order. A beat is split into one SRAM access for each 32-bit word that has an enabled byte. An
// address with bit 23 set is outside the banks, and gets an error.
//
// Clock crossing. Accesses and responses each cross in an asynchronous FIFO. No more accesses are
// outstanding than a FIFO holds, so neither FIFO can be full when it is written.
module rc1000_memory_port #(
    parameter int Bytes   = 4,  // a power of two
    parameter int TagBits = 1
) (
    input logic clk_i,
    input logic reset_i,

    input  logic               request_valid_i,
    output logic               request_ready_o,
    input  logic               request_write_i,
    input  logic [       23:0] request_address_i,  // of any byte in the beat
    input  logic [  Bytes-1:0] request_enables_i,
    input  logic [8*Bytes-1:0] request_data_i,
    input  logic [TagBits-1:0] request_tag_i,

    output logic               response_valid_o,
    input  logic               response_ready_i,
    output logic [8*Bytes-1:0] response_data_o,
    output logic               response_error_o,
    output logic [TagBits-1:0] response_tag_o,

    `include "rc1000_memory_pins.svh"
);

  localparam int FifoAddrBits = 4;
  localparam logic [FifoAddrBits:0] Depth = 2 ** FifoAddrBits;
  // A lane is a word's place in a wide beat, or a narrow beat's byte offset in a word.
  localparam int LaneBits = Bytes > 16 ? $clog2(Bytes) - 2 : 2;
  // What an access carries to its response: {tag, error, last word of the beat, lane}.
  localparam int NoteBits = TagBits + 2 + LaneBits;

  logic [FifoAddrBits:0] outstanding_q;
  logic has_room, push, is_last, outside, answer_valid, answer_ready, answer_is_last, answer_error;
  logic [LaneBits-1:0] lane, answer_lane;
  logic [20:0] word;
  logic [3:0] enables;
  logic [31:0] data, answer_data;
  logic [TagBits-1:0] answer_tag;

  assign outside = request_address_i[23];
  assign has_room = outstanding_q != Depth;
  assign push = request_valid_i && has_room;
  assign request_ready_o = has_room && is_last;

  always_ff @(posedge clk_i) begin
    if (reset_i) outstanding_q <= '0;
    else outstanding_q <= outstanding_q + 5'(push) - 5'(answer_valid && answer_ready);
  end

  if (Bytes > 4) begin : g_wide
    localparam int Words = Bytes / 4;
    logic [Words-1:0] sent_q, unsent;

    always_comb begin
      lane = '0;
      for (int n = Words - 1; n >= 0; n--) begin
        unsent[n] = request_enables_i[4*n+:4] != 0 && !sent_q[n];
        if (unsent[n]) lane = LaneBits'(n);
      end
    end

    assign is_last = (unsent & (unsent - 1'b1)) == 0;
    assign word = 21'(request_address_i >> 2) & ~21'(Words - 1) | 21'(lane);
    assign enables = 4'(request_enables_i >> 4 * lane);
    assign data = request_data_i[32*lane+:32];
    assign answer_ready = !response_valid_o || response_ready_i;

    always_ff @(posedge clk_i) begin
      if (reset_i || !request_valid_i || request_ready_o) sent_q <= '0;
      else if (push) sent_q <= sent_q | Words'(1) << lane;

      if (reset_i) begin
        response_valid_o <= 1'b0;
        response_data_o  <= '0;  // a narrow read writes only some words, and the rest must not be X
      end else if (answer_ready) begin
        response_valid_o <= answer_valid && answer_is_last;
        if (answer_valid) begin
          response_data_o[32*answer_lane+:32] <= answer_data;
          {response_tag_o, response_error_o}  <= {answer_tag, answer_error};
        end
      end
    end
  end else begin : g_narrow
    assign lane = request_address_i[1:0] & ~2'(Bytes - 1);
    assign is_last = 1'b1;
    assign word = request_address_i[22:2];
    assign enables = 4'(request_enables_i) << lane;
    assign data = {(4 / Bytes) {request_data_i}};
    assign answer_ready = response_ready_i;
    assign response_valid_o = answer_valid && answer_is_last;
    logic [1:0] aligned_lane;
    assign aligned_lane = answer_lane & ~2'(Bytes - 1);
    assign response_data_o = answer_data[8*aligned_lane+:8*Bytes];
    assign {response_tag_o, response_error_o} = {answer_tag, answer_error};
  end

  logic [NoteBits-1:0] note, note_q;
  logic [1:0] bank_q;
  logic on_pins_q;

  /* verilator lint_off PINCONNECTEMPTY */
  shell_fifo #(
      .Width(NoteBits + 58),
      .AddrBits(FifoAddrBits)
  ) u_accesses (
      .depth_i(Depth),
      .wclk_i(clk_i),
      .wclear_i(reset_i),
      .wvalid_i(push),
      .wready_o(),
      .wdata_i({
        request_tag_i, outside, is_last, lane, request_write_i, outside ? 4'd0 : enables, word, data
      }),
      .wlevel_o(),
      .rclk_i(mclk_i),
      .rclear_i(memory_reset_i),
      .rvalid_o(access_o[58]),
      .rready_i(taken_i),
      .rdata_o({note, access_o[57:0]})
  );

  always_ff @(posedge mclk_i) begin
    if (memory_reset_i) on_pins_q <= 1'b0;
    else if (step_i) on_pins_q <= taken_i;
    if (taken_i) {note_q, bank_q} <= {note, access_o[52:51]};
  end

  shell_fifo #(
      .Width(NoteBits + 32),
      .AddrBits(FifoAddrBits)
  ) u_answers (
      .depth_i(Depth),
      .wclk_i(mclk_i),
      .wclear_i(memory_reset_i),
      .wvalid_i(on_pins_q && step_i),
      .wready_o(),
      .wdata_i({note_q, sram_rdata_i[32*bank_q+:32]}),
      .wlevel_o(),
      .rclk_i(clk_i),
      .rclear_i(reset_i),
      .rvalid_o(answer_valid),
      .rready_i(answer_ready),
      .rdata_o({answer_tag, answer_error, answer_is_last, answer_lane, answer_data})
  );
  /* verilator lint_on PINCONNECTEMPTY */

endmodule
