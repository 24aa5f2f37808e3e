// Reads cipher keys from the AES-CTR module's secret data input (sdi). It buffers the next key
// while the current key is in use.
module ctr_secret_input (
    input logic clk_i,
    input logic rst_ni,

    input  logic        sdi_valid_i,
    output logic        sdi_ready_o,
    input  logic [31:0] sdi_data_i,

    output logic         key_valid_o,
    input  logic         key_ready_i,
    output logic [127:0] key_o,
    output logic         failed_o      // the next key is malformed; only a reset clears this
);

  `include "ctr_protocol.svh"

  localparam logic [2:0] Instruction = 3'd0, Header = 3'd1, FirstWord = 3'd2, Full = 3'd6, Failed = 3'd7;

  logic [2:0] state_q;
  logic is_expected;

  assign sdi_ready_o = state_q < Full;
  assign key_valid_o = state_q == Full;
  assign failed_o = state_q == Failed;

  assign is_expected = state_q == Instruction ? sdi_data_i[31:28] == LoadKey
      : state_q != Header || sdi_data_i[31:28] == KeyType && sdi_data_i[15:0] == 16'd16;

  always_ff @(posedge clk_i) begin
    if (!rst_ni || key_valid_o && key_ready_i) state_q <= Instruction;
    else if (sdi_valid_i && sdi_ready_o) state_q <= is_expected ? state_q + 3'd1 : Failed;

    if (sdi_valid_i && sdi_ready_o && state_q >= FirstWord) key_o <= {key_o[95:0], sdi_data_i};
  end

endmodule
