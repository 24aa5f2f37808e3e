// Reads messages from the AES-CTR module's public data input (pdi). Their data goes to the cipher
// in blocks, and their IV to the cipher's counter. Every word that is not data goes to the bypass
// FIFO, which leads to the output.
module ctr_public_input (
    input logic clk_i,
    input logic rst_ni,

    input  logic        pdi_valid_i,
    output logic        pdi_ready_o,
    input  logic [31:0] pdi_data_i,

    output logic bypass_push_o,
    input  logic bypass_full_i,
    output logic heads_data_o,   // the word is the header of a data segment

    // A message with a new key waits here until the previous message has left the cipher.
    output logic wants_key_o,
    input  logic key_changes_i,
    input  logic key_failed_i,

    output logic         counter_load_o,
    output logic [127:0] counter_o,

    output logic         block_valid_o,
    input  logic         block_ready_i,
    output logic [127:0] block_o,

    output logic       between_messages_o,
    output logic [2:0] error_o              // after an error, no input is accepted until a reset
);

  `include "ctr_protocol.svh"

  localparam logic [2:0] Instruction = 3'd0, NewKey = 3'd1, IvHeader = 3'd2, Iv = 3'd3;
  localparam logic [2:0] DataHeader = 3'd4, Data = 3'd5;

  logic [2:0] state_d, state_q, error_d;
  logic [1:0] word_q;  // index of the word in block_o, which also assembles the IV
  logic [15:0] bytes_left_q;
  logic has_key_q, decrypts_q, last_segment_q;

  logic [3:0] kind;
  logic [15:0] bytes;
  logic flag, takes, segment_ends;

  assign kind = pdi_data_i[31:28];
  assign flag = pdi_data_i[FlagBit];
  assign bytes = pdi_data_i[15:0];
  assign segment_ends = bytes_left_q <= 16'd4;

  // Headers do not wait for the cipher, so a header adds no time between two blocks.
  assign pdi_ready_o = error_o == NoError && state_q != NewKey
      && (state_q == Data || !bypass_full_i) && (state_q != Data && state_q != Iv || !block_valid_o);
  assign takes = pdi_valid_i && pdi_ready_o;

  assign bypass_push_o = takes && state_q != Data && error_d == NoError;
  assign heads_data_o = state_q == DataHeader;
  assign wants_key_o = state_q == NewKey && !block_valid_o && error_o == NoError;
  assign between_messages_o = state_q == Instruction;

  assign counter_load_o = takes && state_q == Iv && segment_ends;
  assign counter_o = {block_o[127:64], pdi_data_i, 32'd1};  // RFC 3686 counts from one

  always_comb begin
    state_d = state_q;
    error_d = NoError;
    case (state_q)
      Instruction: begin
        state_d = flag ? NewKey : IvHeader;
        if (kind != Encrypt && kind != Decrypt) error_d = BadInstruction;
        else if (!flag && !has_key_q) error_d = NoKey;
      end
      IvHeader: begin
        state_d = Iv;
        if (kind != IvType || bytes != 16'd12) error_d = BadIvHeader;
      end
      Iv: if (segment_ends) state_d = DataHeader;
      DataHeader: begin
        state_d = bytes != '0 ? Data : flag ? Instruction : DataHeader;
        if (kind != (decrypts_q ? CiphertextType : PlaintextType)) error_d = BadDataHeader;
        else if (!flag && bytes % 16'd16 != '0) error_d = RaggedSegment;
      end
      default: if (segment_ends) state_d = last_segment_q ? Instruction : DataHeader;
    endcase
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      state_q <= Instruction;
      error_o <= NoError;
      has_key_q <= 1'b0;
      block_valid_o <= 1'b0;
    end else begin
      if (takes) begin
        state_q <= state_d;
        error_o <= error_d;
      end else if (key_changes_i) begin
        state_q   <= IvHeader;
        has_key_q <= 1'b1;
      end else if (wants_key_o && key_failed_i) begin
        error_o <= BadKey;
      end
      if (block_valid_o) block_valid_o <= !block_ready_i;
      else block_valid_o <= takes && state_q == Data && (word_q == 2'd3 || segment_ends);
    end
  end

  always_ff @(posedge clk_i) begin
    if (takes && (state_q == Iv || state_q == Data)) begin
      for (int n = 0; n < 4; n++) if (word_q == 2'(n)) block_o[96-32*n+:32] <= pdi_data_i;
      word_q <= word_q + 2'd1;
      bytes_left_q <= bytes_left_q - 16'd4;
    end else if (takes) begin
      word_q <= '0;
      bytes_left_q <= bytes;
      last_segment_q <= flag;
      if (state_q == Instruction) decrypts_q <= kind == Decrypt;
    end
  end

endmodule
