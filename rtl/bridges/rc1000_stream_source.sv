// Reads a buffer from the banks, and sends it on an AXI4-Stream. A frame may span several buffers.
// Each but the last must hold whole beats.
module rc1000_stream_source #(
    parameter int Bytes = 4,
    parameter logic [31:0] Salt = 0
) (
    input logic        clk_i,
    input logic        reset_i,
    input logic [47:0] stalls_i,
    input logic        hold_i,    // pauses the stream

    input  logic        start_i,
    input  logic [20:0] word_i,    // the buffer's address, in words
    input  logic [22:0] bytes_i,   // its size
    input  logic        last_i,    // it ends the frame
    output logic [31:0] result_o,  // STREAM_RESULT
    output logic        done_o,    // a pulse

    output logic               tvalid_o,
    input  logic               tready_i,
    output logic [8*Bytes-1:0] tdata_o,
    output logic [  Bytes-1:0] tkeep_o,
    output logic               tlast_o,

    `include "rc1000_memory_pins.svh"
);

  localparam int BufferBits = 8 * (Bytes + 3);

  logic [20:0] word_q;
  logic [21:0] unread_q;  // words
  logic [22:0] unsent_q;  // bytes
  logic ends_frame_q, read_ready, word_valid, word_ready, beat_valid, beat_ready, sends, is_final;
  logic [31:0] word;
  logic [BufferBits-1:0] buffer_q, rest;
  logic [7:0] level_q, rest_level;

  assign is_final = unsent_q <= 23'(Bytes);
  assign beat_valid = unsent_q != 0 && (level_q >= 8'(Bytes) || 23'(level_q) >= unsent_q);
  assign sends = beat_valid && beat_ready;
  assign rest = sends ? buffer_q >> 8 * Bytes : buffer_q;
  assign rest_level = sends ? level_q - 8'(Bytes) : level_q;
  assign word_ready = rest_level < 8'(Bytes);

  assign tlast_o = is_final && ends_frame_q;
  assign tkeep_o = is_final ? ~({Bytes{1'b1}} << unsent_q[7:0]) : '1;
  assign tdata_o = buffer_q[8*Bytes-1:0] & (is_final ? ~({Bytes{8'hFF}} << 8 * unsent_q[7:0]) : '1);
  assign result_o = 32'(unsent_q);
  assign done_o = sends && is_final;

  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      {unread_q, unsent_q, ends_frame_q, level_q} <= '0;
    end else if (start_i) begin
      word_q <= word_i;
      unread_q <= 22'((24'(bytes_i) + 24'd3) >> 2);
      unsent_q <= bytes_i;
      ends_frame_q <= last_i;
      buffer_q <= '0;
      level_q <= '0;
    end else if (unsent_q != 0) begin
      if (unread_q != 0 && read_ready) begin
        word_q   <= word_q + 1'b1;
        unread_q <= unread_q - 1'b1;
      end
      if (sends) unsent_q <= is_final ? '0 : unsent_q - 23'(Bytes);
      buffer_q <= word_valid && word_ready ? rest | BufferBits'(word) << 8 * rest_level : rest;
      level_q  <= word_valid && word_ready ? rest_level + 8'd4 : rest_level;
    end
  end

  /* verilator lint_off PINCONNECTEMPTY */
  rc1000_memory_port u_port (
      .*,
      .request_valid_i(unread_q != 0),
      .request_ready_o(read_ready),
      .request_write_i(1'b0),
      .request_address_i({1'b0, word_q, 2'b00}),
      .request_enables_i(4'hF),
      .request_data_i(32'd0),
      .request_tag_i(1'b0),
      .response_valid_o(word_valid),
      .response_ready_i(word_ready),
      .response_data_o(word),
      .response_error_o(),
      .response_tag_o()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  rc1000_stall #(
      .Salt(Salt)
  ) u_stall (
      .*,
      .valid_i(beat_valid),
      .ready_o(beat_ready),
      .valid_o(tvalid_o),
      .ready_i(tready_i)
  );

endmodule
