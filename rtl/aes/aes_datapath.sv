// The AES-CTR processor of the paper that this project reproduces: independent cores that take
// three cycles per round and share one key schedule. A lane is one core with its stream of blocks.
// It has the standard datapath ports (docs/designs.md). Lane n uses slice n of each vector.
module aes_datapath #(
    parameter int Lanes = 4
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

  logic key_usable, round_key_we;
  logic [3:0] rounds, round_key_index;
  logic [127:0] round_key;
  logic [Lanes-1:0] computing;

  aes_key_schedule u_key_schedule (
      .clk_i,
      .rst_ni,
      .key_valid_i,
      .key_ready_o,
      .key_size_i,
      .key_i,
      .key_usable_o     (key_usable),
      .rounds_o         (rounds),
      .round_key_we_o   (round_key_we),
      .round_key_index_o(round_key_index),
      .round_key_o      (round_key)
  );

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

    aes_core u_core (
        .clk_i,
        .rst_ni,
        .key_usable_i     (key_usable),
        .rounds_i         (rounds),
        .round_key_we_i   (round_key_we),
        .round_key_index_i(round_key_index),
        .round_key_i      (round_key),
        .in_valid_i       (counter_valid),
        .in_ready_o       (counter_ready),
        .in_block_i       (counter),
        .out_valid_o      (keystream_valid),
        .out_ready_i      (keystream_ready),
        .out_block_o      (keystream),
        .computing_o      (computing[n])
    );
  end

  assign idle_o = key_ready_o && computing == '0;

endmodule
