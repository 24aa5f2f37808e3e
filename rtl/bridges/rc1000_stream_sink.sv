// Receives an AXI4-Stream, and writes the bytes that TKEEP marks to a buffer in the banks. The
// buffer is done at TLAST, when it may have no room for another beat, or after stop_i.
module rc1000_stream_sink #(
    parameter int Bytes = 4,
    parameter logic [31:0] Salt = 0
) (
    input logic        clk_i,
    input logic        reset_i,
    input logic [47:0] stalls_i,

    input  logic        start_i,
    input  logic        stop_i,
    input  logic [20:0] word_i,    // the buffer's address, in words
    input  logic [22:0] bytes_i,   // its size
    output logic [31:0] result_o,  // STREAM_RESULT
    output logic        done_o,    // a pulse

    input  logic               tvalid_i,
    output logic               tready_o,
    input  logic [8*Bytes-1:0] tdata_i,
    input  logic [  Bytes-1:0] tkeep_i,
    input  logic               tlast_i,

    `include "rc1000_memory_pins.svh"
);

  localparam int Lanes = Bytes < 4 ? Bytes : 4;  // the bytes of a beat that one cycle handles
  localparam int Groups = (Bytes + Lanes - 1) / Lanes;

  logic active_q, closing_q, last_q, held_q;
  logic [8*Lanes*Groups-1:0] data_q;  // the beat that is held
  logic [Lanes*Groups-1:0] keep_q, keep_left;  // its bytes that are not yet packed
  logic [5:0] group;  // the first that has such bytes
  logic [22:0] count_q, room_q;
  logic [20:0] word_q;
  logic [4:0] outstanding_q;
  logic [55:0] packed_q, rest;  // kept bytes that are not yet written
  logic [2:0] level_q, rest_level, kept_count;
  logic [31:0] kept;
  logic beat_valid, beat_ready, has_room, write_valid, write_ready, writes, written, packs;

  always_comb begin
    {kept, kept_count, group} = '0;
    for (int n = Groups - 1; n > 0; n--) if (keep_q[Lanes*n+:Lanes] != 0) group = 6'(n);
    if (keep_q[Lanes-1:0] != 0) group = '0;
    keep_left = keep_q & ~((Lanes * Groups)'({Lanes{1'b1}}) << Lanes * group);
    for (int lane = 0; lane < Lanes; lane++) begin
      if (keep_q[Lanes*group+lane]) begin
        kept = kept | 32'(data_q[8*(Lanes*group+lane)+:8]) << 8 * kept_count;
        kept_count = kept_count + 1'b1;
      end
    end
  end

  assign write_valid = level_q >= 4 || (level_q != 0 && closing_q && !held_q);
  assign writes = write_valid && write_ready;
  assign rest = writes ? packed_q >> 32 : packed_q;
  assign rest_level = !writes ? level_q : level_q >= 4 ? level_q - 3'd4 : 3'd0;
  assign packs = held_q && rest_level < 4;
  assign has_room = room_q >= 23'(2 * Bytes);  // for the beat that is held, and another
  assign beat_ready =
      active_q && !closing_q && has_room && (!held_q || (packs && keep_left == 0));
  assign done_o = active_q && closing_q && !held_q && level_q == 0 && outstanding_q == 0;
  assign result_o = {last_q, 8'd0, count_q};

  always_ff @(posedge clk_i) begin
    if (reset_i || start_i) begin
      {closing_q, last_q, held_q, count_q, outstanding_q, level_q} <= '0;
      packed_q <= '0;
      active_q <= !reset_i;
      if (start_i) {word_q, room_q} <= {word_i, bytes_i};
    end else if (active_q) begin
      packed_q <= packs ? rest | 56'(kept) << 8 * rest_level : rest;
      level_q  <= packs ? rest_level + kept_count : rest_level;
      if (packs) begin
        count_q <= count_q + 23'(kept_count);
        room_q  <= room_q - 23'(kept_count);
        keep_q  <= keep_left;
        held_q  <= keep_left != 0;
      end
      if (beat_valid && beat_ready) begin
        data_q <= (8 * Lanes * Groups)'(tdata_i);
        keep_q <= (Lanes * Groups)'(tkeep_i);
        {last_q, held_q} <= {tlast_i, 1'b1};
      end
      if (stop_i || !has_room || (beat_valid && beat_ready && tlast_i)) closing_q <= 1'b1;
      if (writes) word_q <= word_q + 1'b1;
      outstanding_q <= outstanding_q + 5'(writes) - 5'(written);
      if (done_o) active_q <= 1'b0;
    end
  end

  rc1000_stall #(
      .Salt(Salt)
  ) u_stall (
      .*,
      .hold_i (1'b0),
      .valid_i(tvalid_i),
      .ready_o(tready_o),
      .valid_o(beat_valid),
      .ready_i(beat_ready)
  );

  /* verilator lint_off PINCONNECTEMPTY */
  rc1000_memory_port u_port (
      .*,
      .request_valid_i(write_valid),
      .request_ready_o(write_ready),
      .request_write_i(1'b1),
      .request_address_i({1'b0, word_q, 2'b00}),
      .request_enables_i(~(4'hF << level_q)),
      .request_data_i(packed_q[31:0]),
      .request_tag_i(1'b0),
      .response_valid_o(written),
      .response_ready_i(1'b1),
      .response_data_o(),
      .response_error_o(),
      .response_tag_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

endmodule
