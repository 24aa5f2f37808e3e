// A CTR datapath around a 128-bit block cipher from high-level synthesis (docs/aes-cores.md).
// The macro RC1000_AP_CORE names the cipher's module, with any parameters.
module ap_datapath #(
    parameter int Lanes = 1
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

  logic key_usable;
  logic [127:0] key;
  logic [Lanes-1:0] lane_idle;

  key_register u_key (.key_usable_o(key_usable), .key_o(key), .*);

  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    logic counter_valid, counter_ready, keystream_valid, keystream_ready;
    logic ap_start, ap_done, ap_idle, ap_ready;
    logic [127:0] counter, keystream, argument, ap_return;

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
        .counter_ready_i  (counter_ready && key_usable),
        .counter_o        (counter),
        .keystream_valid_i(keystream_valid),
        .keystream_ready_o(keystream_ready),
        .keystream_i      (keystream)
    );

    ap_caller u_caller (
        .in_valid_i (counter_valid && key_usable),
        .in_ready_o (counter_ready),
        .in_block_i (counter),
        .out_valid_o(keystream_valid),
        .out_ready_i(keystream_ready),
        .out_block_o(keystream),
        .idle_o     (lane_idle[n]),
        .*
    );

`ifdef RC1000_AP_CORE
    `RC1000_AP_CORE u_core (
        .ap_clk   (clk_i),
        .ap_rst   (!rst_ni),
        .plaintext(argument),
        .*
    );
`elsif __ICARUS__  // Icarus does not support $error at elaboration
`else
    $error("name the cipher's module with -D RC1000_AP_CORE=NAME");
`endif
  end

  assign idle_o = &lane_idle;

endmodule
