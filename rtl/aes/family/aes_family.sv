// A family of AES-128-CTR datapaths that compute their round keys on the fly
// (docs/aes-cores.md). A lane is one core with its stream of blocks.
module aes_family #(
    parameter int Replication = 1,    // lanes: 1, 2 or 4
    parameter int Unrolling = 1,      // rounds in each lane: 1, 2, 5 or 10
    parameter int Pipelining = 0,     // registers in each round, 1 to 3; 0 means one in total
    parameter int BlockRam = 0,       // 1 puts the S-boxes that follow a register in block RAM
    parameter int OutputRegister = 0  // 1 adds a register after the last round
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic         key_valid_i,
    output logic         key_ready_o,
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,

    input logic [    Replication-1:0] counter_load_i,
    input logic [128*Replication-1:0] counter_i,

    input  logic [    Replication-1:0] in_valid_i,
    output logic [    Replication-1:0] in_ready_o,
    input  logic [128*Replication-1:0] in_data_i,

    output logic [    Replication-1:0] out_valid_o,
    input  logic [    Replication-1:0] out_ready_i,
    output logic [128*Replication-1:0] out_data_o,

    output logic idle_o
);

  localparam bit GoodReplication = Replication == 1 || Replication == 2 || Replication == 4;
  localparam bit GoodUnrolling = Unrolling == 1 || Unrolling == 2 || Unrolling == 5 || Unrolling == 10;
  localparam bit GoodPipelining = Pipelining >= 0 && Pipelining <= 3;

`ifndef __ICARUS__  // Icarus does not support $error at elaboration
  if (!GoodReplication) begin : g_bad_replication
    $error("Replication must be 1, 2 or 4");
  end
  if (!GoodUnrolling) begin : g_bad_unrolling
    $error("Unrolling must be 1, 2, 5 or 10");
  end
  if (!GoodPipelining) begin : g_bad_pipelining
    $error("Pipelining must be 0, 1, 2 or 3");
  end
  if (BlockRam != 0 && BlockRam != 1) begin : g_bad_block_ram
    $error("BlockRam must be 0 or 1");
  end
  if (OutputRegister != 0 && OutputRegister != 1) begin : g_bad_output_register
    $error("OutputRegister must be 0 or 1");
  end
`endif

  // With an invalid parameter no lane is built, so that the error above is the only one.
  localparam int Lanes = GoodReplication && GoodUnrolling && GoodPipelining ? Replication : 0;
  localparam int Blocks = (Pipelining == 0 ? 1 : Unrolling * Pipelining) + OutputRegister;

  logic key_usable;
  logic [127:0] key;
  logic [Replication-1:0] lane_idle;

  key_register u_key (.key_usable_o(key_usable), .key_o(key), .*);

  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    logic counter_valid, counter_ready, keystream_valid, keystream_ready;
    logic [127:0] counter, keystream;

    ctr_mode #(.Blocks(Blocks)) u_ctr (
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
        .counter_ready_i  (counter_ready && key_usable),
        .counter_o        (counter),
        .keystream_valid_i(keystream_valid),
        .keystream_ready_o(keystream_ready),
        .keystream_i      (keystream)
    );

    aes_family_core #(.Unrolling(Unrolling), .Pipelining(Pipelining), .BlockRam(BlockRam == 1), .OutputRegister(OutputRegister == 1)) u_core (
        .clk_i,
        .rst_ni,
        .in_valid_i (counter_valid && key_usable),
        .in_ready_o (counter_ready),
        .in_block_i (counter),
        .in_key_i   (key),
        .out_valid_o(keystream_valid),
        .out_ready_i(keystream_ready),
        .out_block_o(keystream),
        .idle_o     (lane_idle[n])
    );
  end

  assign idle_o = &lane_idle;

endmodule
