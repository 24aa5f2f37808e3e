// The AES-CTR module as a board design, which drives the FPGA's pins directly (docs/ctr-module.md).
// The module runs on the core clock.
//
// The host sends the word counts of the public stream (messages) and the secret stream (keys), each
// as three bytes, low byte first. The design acquires three banks, reads the streams from banks 0
// and 1, and writes its output to bank 2. It then releases the banks, resets the module, and sends
// a status byte: 0 or an error.
module ctr_board #(
    parameter int Hls = 0
) (
    input logic mclk_i,
    input logic vclk_i,
    input logic rst_ni,

    output logic [  3:0] bank_req_o,
    output logic [  3:0] sram_en_o,
    output logic [  3:0] sram_we_o,
    output logic [ 15:0] sram_be_o,
    output logic [ 75:0] sram_addr_o,
    output logic [127:0] sram_wdata_o,
    /* verilator lint_off UNUSEDSIGNAL */  // only three banks are used, and only two are read
    input  logic [  3:0] bank_gnt_i,
    input  logic [127:0] sram_rdata_i,
    input  logic         gpo_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic       control_valid_i,
    input  logic [7:0] control_data_i,
    output logic       control_ready_o,
    output logic       status_valid_o,
    output logic [7:0] status_data_o,
    input  logic       status_ready_i,

    output logic gpi_o,
    output logic idle_o
);

  `include "ctr_protocol.svh"

  localparam logic [1:0] Listen = 2'd0, Claim = 2'd1, Run = 2'd2, Answer = 2'd3;
  localparam int Public = 0, Secret = 1;

  logic [1:0] state_q;
  logic [2:0] host_bytes_q;  // command bytes received
  logic [47:0] counts_q;
  logic [18:0] written_q;

  logic released, crossings_ready, memory_clear, core_clear, runs, ends;
  logic arrived, is_status;
  logic [31:0] word;

  logic [1:0] in_valid, in_ready, in_ended;
  logic [63:0] in_data;
  logic do_valid, do_ready, drained, between_messages, lacks_key, is_over;
  logic [31:0] do_data;
  logic [2:0] error, run_status;

  // The memory clock's domain.

  shell_sync u_reset_pin (.clk_i(mclk_i), .clear_i(1'b0), .async_i(rst_ni), .sync_o(released));

  shell_reset u_reset (
      .mclk_i,
      .vclk_i,
      .held_i        (!released),
      .request_i     (ends),
      .ready_o       (crossings_ready),
      .memory_clear_o(memory_clear),
      .core_clear_o  (core_clear)
  );

  assign runs = state_q == Run;
  assign ends = runs && arrived && is_status;

  assign gpi_o = state_q == Claim || runs;
  assign bank_req_o = {1'b0, {3{gpi_o}}};
  assign sram_en_o[3:2] = {1'b0, runs && arrived && !is_status};
  assign sram_we_o = 4'b0100;
  assign sram_be_o = 16'h0f00;
  assign sram_addr_o[75:38] = {19'b0, written_q};
  assign sram_wdata_o = {32'b0, word[7:0], word[15:8], word[23:16], word[31:24], 64'b0};

  assign control_ready_o = state_q == Listen && crossings_ready;
  assign status_valid_o = state_q == Answer;
  assign idle_o = !runs && crossings_ready;

  always_ff @(posedge mclk_i) begin
    written_q <= runs ? written_q + {18'b0, sram_en_o[2]} : '0;
    if (ends) status_data_o <= word[7:0];
    if (control_valid_i && control_ready_o) begin
      counts_q <= {control_data_i, counts_q[47:8]};
      host_bytes_q  <= host_bytes_q == 3'd5 ? 3'd0 : host_bytes_q + 3'd1;
    end

    case (state_q)
      Listen:  if (control_valid_i && control_ready_o && host_bytes_q == 3'd5) state_q <= Claim;
      Claim:   if (bank_gnt_i[2:0] == 3'b111) state_q <= Run;
      Run:     if (ends) state_q <= Answer;
      default: if (status_ready_i) state_q <= Listen;
    endcase
    if (!released) begin
      state_q <= Listen;
      host_bytes_q <= '0;
    end
  end

  // The clock domain crossings.

  for (genvar n = 0; n < 2; n++) begin : g_reader
    ctr_bank_reader u_reader (
        .mclk_i,
        .memory_clear_i(memory_clear),
        .runs_i        (runs),
        .words_i       (counts_q[24*n+:24]),
        .sram_en_o     (sram_en_o[n]),
        .sram_addr_o   (sram_addr_o[19*n+:19]),
        .sram_rdata_i  (sram_rdata_i[32*n+:32]),
        .vclk_i,
        .core_clear_i  (core_clear),
        .valid_o       (in_valid[n]),
        .ready_i       (in_ready[n]),
        .data_o        (in_data[32*n+:32]),
        .ended_o       (in_ended[n])
    );
  end

  /* verilator lint_off PINCONNECTEMPTY */
  shell_fifo #(
      .Width   (33),
      .AddrBits(4)
  ) u_output_fifo (
      .depth_i (5'd16),
      .wclk_i  (vclk_i),
      .wclear_i(core_clear),
      .wvalid_i(do_valid || is_over),
      .wready_o(do_ready),
      .wdata_i (is_over ? {1'b1, 29'b0, run_status} : {1'b0, do_data}),
      .wlevel_o(),
      .rclk_i  (mclk_i),
      .rclear_i(memory_clear),
      .rvalid_o(arrived),
      .rready_i(runs),
      .rdata_o ({is_status, word})
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // The core clock's domain. The status code follows the last output word through the FIFO.

  assign is_over = drained && (error != NoError || in_ended[Public] || lacks_key && in_ended[Secret]);
  assign run_status = error != NoError ? error
      : in_ended[Public] ? (between_messages ? NoError : CutShort) : NoKey;

  ctr_module #(Hls == 1) u_module (
      .clk_i             (vclk_i),
      .rst_ni            (!core_clear),
      .pdi_valid_i       (in_valid[Public]),
      .pdi_ready_o       (in_ready[Public]),
      .pdi_data_i        (in_data[32*Public+:32]),
      .sdi_valid_i       (in_valid[Secret]),
      .sdi_ready_o       (in_ready[Secret]),
      .sdi_data_i        (in_data[32*Secret+:32]),
      .do_valid_o        (do_valid),
      .do_ready_i        (do_ready),
      .do_data_o         (do_data),
      .drained_o         (drained),
      .between_messages_o(between_messages),
      .lacks_key_o       (lacks_key),
      .error_o           (error)
  );

endmodule
