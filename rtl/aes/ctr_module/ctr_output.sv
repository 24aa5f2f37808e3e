// The AES-CTR module's output processor. It forwards the words of the bypass FIFO, which carries
// instructions, headers and IVs around the cipher. After a data header it outputs that segment's
// bytes from the cipher. It swaps the plaintext and ciphertext types in data headers.
module ctr_output (
    input logic clk_i,
    input logic rst_ni,

    input  logic        bypass_valid_i,
    output logic        bypass_pop_o,
    input  logic [31:0] bypass_word_i,
    input  logic        heads_data_i,

    input  logic         block_valid_i,
    output logic         block_ready_o,
    input  logic [127:0] block_i,

    output logic        do_valid_o,
    input  logic        do_ready_i,
    output logic [31:0] do_data_o
);

  `include "ctr_protocol.svh"

  logic [15:0] bytes_left_q;
  logic [2:0] words_held_q;
  logic [127:0] block_q;

  logic [31:0] padding;
  logic [3:0] kind;
  logic in_data, segment_ends;

  assign in_data = bytes_left_q != '0;
  assign segment_ends = bytes_left_q <= 16'd4;
  assign padding = bytes_left_q < 16'd4 ? 32'hffffffff >> {bytes_left_q[1:0], 3'b0} : '0;
  assign kind = bypass_word_i[31:28] ^ (heads_data_i ? PlaintextType ^ CiphertextType : '0);

  assign do_valid_o = in_data ? words_held_q != '0 : bypass_valid_i;
  assign do_data_o = in_data ? block_q[127:96] & ~padding : {kind, bypass_word_i[27:0]};
  assign bypass_pop_o = !in_data && bypass_valid_i && do_ready_i;
  assign block_ready_o = words_held_q == '0;

  always_ff @(posedge clk_i) begin
    if (block_valid_i && block_ready_o) begin
      block_q <= block_i;
      words_held_q <= 3'd4;
    end else if (in_data && do_valid_o && do_ready_i) begin
      block_q <= block_q << 32;
      words_held_q <= segment_ends ? 3'd0 : words_held_q - 3'd1;
      bytes_left_q <= segment_ends ? 16'd0 : bytes_left_q - 16'd4;
    end
    if (bypass_pop_o && heads_data_i) bytes_left_q <= bypass_word_i[15:0];

    if (!rst_ni) begin
      bytes_left_q <= '0;
      words_held_q <= '0;
    end
  end

endmodule
