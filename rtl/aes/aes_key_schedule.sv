// KeyExpansion (FIPS 197, 5.2) for 128-, 192- and 256-bit keys, one word a cycle.
//
// Nk is the key's length in 32-bit words. A shift register contains the last Nk words, with the
// newest in the low bits. For the first Nk cycles it rotates, which outputs the key itself; after
// that each new word is computed. Every fourth word completes a round key, which is written to the
// cores. A key is usable 45, 53 or 61 cycles after it was accepted.
module aes_key_schedule (
    input logic clk_i,
    input logic rst_ni,

    input  logic         key_valid_i,
    output logic         key_ready_o,
    input  logic [  1:0] key_size_i,   // 0, 1, 2: 128, 192, 256 bits
    input  logic [255:0] key_i,        // the first byte is bits 255:248

    output logic         key_usable_o,
    output logic [  3:0] rounds_o,
    output logic         round_key_we_o,
    output logic [  3:0] round_key_index_o,
    output logic [127:0] round_key_o
);

  logic expanding_q;
  logic [1:0] size_q;
  logic [255:0] window_q;
  logic [5:0] word_q;  // i in the standard
  logic [2:0] column_q;  // i mod Nk
  logic [7:0] rcon_q;

  logic [2:0] last_column;
  logic replaying;
  logic [31:0] newest, oldest, substituted, next_word;

  assign last_column = 3'd3 + {size_q, 1'b0};
  assign replaying = word_q <= {3'b0, last_column};
  assign newest = window_q[31:0];
  assign oldest = window_q[32*last_column+:32];

  aes_sub_word u_sub_word (.word_i(newest), .word_o(substituted));

  // RotWord only moves bytes, so it may follow SubWord.
  assign next_word = replaying ? oldest
      : column_q == 3'd0 ? oldest ^ {substituted[23:16] ^ rcon_q, substituted[15:0], substituted[31:24]}
      : column_q == 3'd4 && size_q == 2'd2 ? oldest ^ substituted
      : oldest ^ newest;

  assign key_ready_o = !expanding_q && !round_key_we_o;
  assign rounds_o = 4'd10 + {1'b0, size_q, 1'b0};
  assign round_key_o = window_q[127:0];

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      expanding_q <= 1'b0;
      key_usable_o <= 1'b0;
      round_key_we_o <= 1'b0;
    end else if (expanding_q) begin
      window_q <= {window_q[223:0], next_word};
      word_q <= word_q + 6'd1;
      column_q <= column_q == last_column ? 3'd0 : column_q + 3'd1;
      if (column_q == 3'd0 && !replaying) rcon_q <= {rcon_q[6:0], 1'b0} ^ (rcon_q[7] ? 8'h1b : 8'h00);
      round_key_we_o <= word_q[1:0] == 2'd3;
      round_key_index_o <= word_q[5:2];
      expanding_q <= word_q != {rounds_o, 2'd3};
    end else if (round_key_we_o) begin
      round_key_we_o <= 1'b0;
      key_usable_o <= 1'b1;
    end else if (key_valid_i) begin
      case (key_size_i)
        2'd0:    window_q <= {128'b0, key_i[255:128]};
        2'd1:    window_q <= {64'b0, key_i[255:64]};
        default: window_q <= key_i;
      endcase
      size_q <= key_size_i;
      word_q <= '0;
      column_q <= '0;
      rcon_q <= 8'h01;
      expanding_q <= 1'b1;
      key_usable_o <= 1'b0;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni && key_valid_i) assert (key_size_i != 2'd3) else $error("key size 3 is reserved");
  end
`endif

endmodule
