// AES-128 in counter mode with a 96-bit IV and a 32-bit counter, built around an iterative core of
// Homsirikamol and Gaj. Hls = 0 selects their RTL core. Hls = 1 selects a hand-written imitation of
// their high-level synthesis core, which has the same control logic and cycle count.
module ctr_cipher #(
    parameter bit Hls = 0
) (
    input logic clk_i,
    input logic rst_ni,

    input logic         key_load_i,  // only while empty_o
    input logic [127:0] key_i,
    input logic         counter_load_i,
    input logic [127:0] counter_i,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] in_data_i,

    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_data_o,

    output logic empty_o
);

  logic counter_valid, counter_ready, keystream_valid, keystream_ready, core_idle;
  logic [127:0] key_q, counter, keystream;

  assign empty_o = core_idle && !keystream_valid;

  always_ff @(posedge clk_i) if (key_load_i) key_q <= key_i;

  ctr_mode #(
      .Blocks     (Hls ? 1 : 2),
      .CounterBits(32)
  ) u_ctr (
      .counter_valid_o  (counter_valid),
      .counter_ready_i  (counter_ready),
      .counter_o        (counter),
      .keystream_valid_i(keystream_valid),
      .keystream_ready_o(keystream_ready),
      .keystream_i      (keystream),
      .*
  );

  if (Hls) begin : g_hls
    logic ap_start, ap_done, ap_idle, ap_ready;
    logic [127:0] argument, ap_return;

    ap_caller u_caller (
        .in_valid_i (counter_valid),
        .in_ready_o (counter_ready),
        .in_block_i (counter),
        .out_valid_o(keystream_valid),
        .out_ready_i(keystream_ready),
        .out_block_o(keystream),
        .idle_o     (core_idle),
        .*
    );
    aes_ap_core u_core (.ap_clk(clk_i), .ap_rst(!rst_ni), .plaintext(argument), .key(key_q), .*);
  end else begin : g_rtl
    aes_family_core #(.OutputRegister(1)) u_core (
        .clk_i,
        .rst_ni,
        .in_valid_i (counter_valid),
        .in_ready_o (counter_ready),
        .in_block_i (counter),
        .in_key_i   (key_q),
        .out_valid_o(keystream_valid),
        .out_ready_i(keystream_ready),
        .out_block_o(keystream),
        .idle_o     (core_idle)
    );
  end

endmodule
