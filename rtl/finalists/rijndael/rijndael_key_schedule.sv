// Recomputes Rijndael's round keys for every block, one round ahead of the cipher. There is no key
// set-up, so a block may enter at the edge after its key.
//
// A sliding window contains as many words as the key has, and starts with the present round key.
// Each step drops four words and appends four, of which one at most goes through the S-boxes:
//
//   key bits   step 0   1        2        3
//   128        word 0   word 0   word 0   word 0
//   192        word 0   word 2   none     word 0
//   256        word 0   word 0*  word 0   word 0*   * with no rotation and no round constant
(* keep_hierarchy *)
module rijndael_key_schedule (
    input logic clk_i,
    input logic rst_ni,

    input  logic         key_valid_i,
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,
    output logic         key_usable_o,

    input  logic         starts_i,      // a block enters at the next edge
    input  logic         continues_i,   // the block's next round begins at the next edge
    output logic [  4:0] last_round_o,
    output logic [127:0] input_key_o,
    output logic [127:0] round_key_o
);

  logic [255:0] key_q, window_q, window;
  logic [1:0] size_q, phase_q, phase;
  logic [7:0] rcon_q, rcon;
  logic [31:0] newest, substituted, transformed, word0, word1, word2, word3;
  logic at_word0, at_word2, rotates;

  assign window = continues_i ? window_q : key_q;
  assign phase = continues_i ? phase_q : 2'd0;
  assign rcon = continues_i ? rcon_q : 8'h01;

  assign at_word0 = size_q != 2'd1 || phase == 2'd0;
  assign at_word2 = size_q == 2'd1 && phase == 2'd1;
  assign rotates = phase == 2'd0 || at_word2;
  assign newest = size_q == 2'd0 ? window[159:128] : size_q == 2'd1 ? window[95:64] : window[31:0];

  // Word 2 depends on word 1, which in that step is a plain XOR.
  aes_sub_word u_sub_word (
      .word_i(at_word2 ? window[223:192] ^ window[255:224] ^ newest : newest),
      .word_o(substituted)
  );
  assign transformed = rotates ? {substituted[23:16] ^ rcon, substituted[15:0], substituted[31:24]} : substituted;

  assign word0 = window[255:224] ^ (at_word0 ? transformed : newest);
  assign word1 = window[223:192] ^ word0;
  assign word2 = window[191:160] ^ (at_word2 ? transformed : word1);
  assign word3 = window[159:128] ^ word2;

  always_ff @(posedge clk_i) begin
    key_usable_o <= rst_ni && (key_usable_o || key_valid_i);
    if (key_valid_i) begin
      key_q  <= key_i;
      size_q <= key_size_i;
    end

    if (starts_i || continues_i) begin
      case (size_q)
        2'd0: begin
          window_q[255:128] <= {word0, word1, word2, word3};
          phase_q <= 2'd0;
        end
        2'd1: begin
          window_q[255:64] <= {window[127:64], word0, word1, word2, word3};
          phase_q <= phase == 2'd2 ? 2'd0 : phase + 2'd1;
        end
        default: begin
          window_q <= {window[127:0], word0, word1, word2, word3};
          phase_q  <= phase ^ 2'd1;
        end
      endcase
      rcon_q <= rotates ? {rcon[6:0], 1'b0} ^ (rcon[7] ? 8'h1b : 8'h00) : rcon;
    end
  end

  assign last_round_o = 5'd9 + {2'b0, size_q, 1'b0};
  assign input_key_o = key_q[255:128];
  assign round_key_o = window_q[255:128];

endmodule
