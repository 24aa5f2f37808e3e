// Counter mode around one of the five AES finalists (docs/finalists.md).
//
// The macro RC1000_FINALIST names the cipher's module. Each cipher processes one block at a time.
// An empty cipher accepts a key at any edge, even during the expansion of another key.
module finalist_datapath #(
    parameter int Lanes = 1  // each lane is a complete cipher with a key schedule
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic         key_valid_i,
    output logic         key_ready_o,
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,

    input logic [    Lanes-1:0] counter_load_i,
    input logic [128*Lanes-1:0] counter_i,

    input  logic [    Lanes-1:0] in_valid_i,
    output logic [    Lanes-1:0] in_ready_o,
    input  logic [128*Lanes-1:0] in_data_i,

    output logic [    Lanes-1:0] out_valid_o,
    input  logic [    Lanes-1:0] out_ready_i,
    output logic [128*Lanes-1:0] out_data_o,

    output logic idle_o
);

  logic [Lanes-1:0] lane_idle;

  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    logic counter_valid, counter_ready, keystream_valid, keystream_ready;
    logic [127:0] counter, keystream;

    ctr_mode u_ctr (
        .clk_i,
        .rst_ni,
        .counter_load_i   (counter_load_i[n]),
        .counter_i        (counter_i[128*n+:128]),
        .in_valid_i       (in_valid_i[n]),
        .in_ready_o       (in_ready_o[n]),
        .in_data_i        (in_data_i[128*n+:128]),
        .out_valid_o      (out_valid_o[n]),
        .out_ready_i      (out_ready_i[n]),
        .out_data_o       (out_data_o[128*n+:128]),
        .counter_valid_o  (counter_valid),
        .counter_ready_i  (counter_ready),
        .counter_o        (counter),
        .keystream_valid_i(keystream_valid),
        .keystream_ready_o(keystream_ready),
        .keystream_i      (keystream)
    );

    `RC1000_FINALIST u_cipher (
        .clk_i,
        .rst_ni,
        .key_valid_i,
        .key_size_i,
        .key_i,
        .in_valid_i (counter_valid),
        .in_ready_o (counter_ready),
        .in_block_i (counter),
        .out_valid_o(keystream_valid),
        .out_ready_i(keystream_ready),
        .out_block_o(keystream),
        .idle_o     (lane_idle[n])
    );
  end

  assign key_ready_o = 1'b1;
  assign idle_o = &lane_idle;

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni && key_valid_i) assert (key_size_i != 2'd3) else $error("key size 3 is reserved");
  end
`endif

endmodule
