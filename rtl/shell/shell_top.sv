// The whole FPGA: a datapath and its shell, which is the logic that executes the host's commands
// and streams each SRAM bank through one lane of the datapath. The result is a board design, which
// drives the FPGA's pins directly (docs/designs.md).
//
//              control ── receiver ── decoder ── mailbox ─────────────┐
//   memory      status ── sender, timers                           datapath    core
//   domain      bank n ── lane n: movers, semaphore, two FIFOs ───────┘        domain
//
// The macro RC1000_DATAPATH names the datapath's module, with any parameters. This module's
// parameters describe that datapath, and are the values that the IDENTIFY command returns.
module shell_top #(
    parameter int Lanes = 4,
    parameter int Cipher = 1,
    parameter int KeySizes = 7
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
    /* verilator lint_off UNUSEDSIGNAL */  // gpo_i is unused, and so are banks without a lane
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

  `include "shell_protocol.svh"

  logic released, reset_command, stop, crossings_ready, memory_clear, core_clear;

  logic complete, replying, load_key, mailbox_empty, mail_valid, mail_is_key;
  logic [7:0] command;
  logic [255:0] arguments;
  logic [23:0] blocks;
  logic [3:0] rejection, arm, start, armed, working, finishes;
  logic [6:0] fifo_depth;
  logic [4:0] access_cycles;

  logic key_valid, key_ready, datapath_idle, datapath_idle_q, datapath_idle_seen;
  logic [Lanes-1:0] mail_lanes, counter_load, in_valid, in_ready, out_valid, out_ready;
  logic [128*Lanes-1:0] in_data, out_data;

  // Resets. The pin and the command both stop the memory domain at once.

  shell_sync u_reset_pin (
      .clk_i  (mclk_i),
      .clear_i(1'b0),
      .async_i(rst_ni),
      .sync_o (released)
  );

  assign stop = !released || reset_command;

  shell_reset u_reset (
      .mclk_i,
      .vclk_i,
      .held_i        (!released),
      .request_i     (reset_command),
      .ready_o       (crossings_ready),
      .memory_clear_o(memory_clear),
      .core_clear_o  (core_clear)
  );

  // Commands. Each command completes in both domains before the next byte is accepted.

  shell_receiver u_receiver (
      .clk_i      (mclk_i),
      .clear_i    (!released),
      .enable_i   (crossings_ready && mailbox_empty && !replying),
      .control_valid_i,
      .control_ready_o,
      .control_data_i,
      .complete_o (complete),
      .command_o  (command),
      .arguments_o(arguments)
  );

  // The block count of an Arm command follows its counter, and is little-endian.
  assign blocks = {arguments[111:104], arguments[119:112], arguments[127:120]};

  shell_decoder #(
      .Lanes   (Lanes),
      .KeySizes(KeySizes)
  ) u_decoder (
      .clk_i          (mclk_i),
      .clear_i        (stop),
      .complete_i     (complete),
      .command_i      (command),
      .setting_i      (arguments[255:248]),
      .blocks_i       (blocks),
      .armed_i        (armed),
      .started_i      (bank_req_o),
      .rejection_o      (rejection),
      .reset_o        (reset_command),
      .load_key_o     (load_key),
      .arm_o          (arm),
      .start_o        (start),
      .fifo_depth_o   (fifo_depth),
      .access_cycles_o(access_cycles)
  );

  shell_sender #(
      .Lanes   (Lanes),
      .Cipher  (Cipher),
      .KeySizes(KeySizes)
  ) u_sender (
      .clk_i     (mclk_i),
      .clear_i   (!released),
      .stop_i    (stop),
      .complete_i(complete),
      .command_i (command),
      .rejection_i (rejection),
      .working_i (working),
      .finishes_i(finishes),
      .replying_o(replying),
      .status_valid_o,
      .status_ready_i,
      .status_data_o
  );

  shell_mailbox u_mailbox (
      .mclk_i,
      .memory_clear_i(memory_clear),
      .post_i        (load_key || arm != '0),
      .empty_o       (mailbox_empty),
      .vclk_i,
      .core_clear_i  (core_clear),
      .valid_o       (mail_valid),
      .ready_i       (key_ready || !mail_is_key)
  );

  assign mail_is_key = opcode_of(command) == LoadKey;
  assign key_valid = mail_valid && mail_is_key;
  assign mail_lanes = mail_is_key ? '0 : Lanes'(1) << command[1:0];
  assign counter_load = mail_valid ? mail_lanes : '0;

  // Lanes.

  assign sram_be_o = '1;
  assign gpi_o = working != '0;

  for (genvar n = 0; n < Lanes; n++) begin : g_lane
    shell_lane u_lane (
        .mclk_i,
        .stop_i         (stop),
        .memory_clear_i (memory_clear),
        .arm_i          (arm[n]),
        .blocks_i       (blocks[17:0]),
        .start_i        (start[n]),
        .fifo_depth_i   (fifo_depth),
        .access_cycles_i(access_cycles),
        .armed_o        (armed[n]),
        .working_o      (working[n]),
        .finishes_o     (finishes[n]),
        .bank_req_o     (bank_req_o[n]),
        .bank_gnt_i     (bank_gnt_i[n]),
        .sram_en_o      (sram_en_o[n]),
        .sram_we_o      (sram_we_o[n]),
        .sram_addr_o    (sram_addr_o[19*n+:19]),
        .sram_wdata_o   (sram_wdata_o[32*n+:32]),
        .sram_rdata_i   (sram_rdata_i[32*n+:32]),
        .vclk_i,
        .core_clear_i   (core_clear),
        .in_valid_o     (in_valid[n]),
        .in_ready_i     (in_ready[n]),
        .in_data_o      (in_data[128*n+:128]),
        .out_valid_i    (out_valid[n]),
        .out_ready_o    (out_ready[n]),
        .out_data_i     (out_data[128*n+:128])
    );
  end

  for (genvar n = Lanes; n < 4; n++) begin : g_unused_bank
    assign {armed[n], working[n], finishes[n]} = '0;
    assign {bank_req_o[n], sram_en_o[n], sram_we_o[n]} = '0;
    assign sram_addr_o[19*n+:19] = '0;
    assign sram_wdata_o[32*n+:32] = '0;
  end

  // The datapath. Synthesis does not flatten it, so its area is reported separately.

  (* keep_hierarchy *)
  `RC1000_DATAPATH u_datapath (
      .clk_i         (vclk_i),
      .rst_ni        (!core_clear),
      .key_valid_i   (key_valid),
      .key_ready_o   (key_ready),
      .key_size_i    (command[1:0]),
      .key_i         (arguments),
      .counter_load_i(counter_load),
      .counter_i     ({Lanes{arguments[255:128]}}),
      .in_valid_i    (in_valid),
      .in_ready_o    (in_ready),
      .in_data_i     (in_data),
      .out_valid_o   (out_valid),
      .out_ready_i   (out_ready),
      .out_data_o    (out_data),
      .idle_o        (datapath_idle)
  );

  shell_checker #(
      .Lanes(Lanes)
  ) u_checker (
      .clk_i         (vclk_i),
      .rst_ni        (!core_clear),
      .idle_i        (datapath_idle),
      .counter_load_i(counter_load),
      .key_valid_i   (key_valid),
      .key_ready_i   (key_ready),
      .in_valid_i    (in_valid),
      .in_ready_i    (in_ready),
      .out_valid_i   (out_valid),
      .out_ready_i   (out_ready)
  );

  // Idle detection. Waiting for the host to read a byte or to release a bank counts as idle.

  always_ff @(posedge vclk_i) datapath_idle_q <= datapath_idle;

  shell_sync u_idle (
      .clk_i  (mclk_i),
      .clear_i(1'b0),
      .async_i(datapath_idle_q),
      .sync_o (datapath_idle_seen)
  );

  assign idle_o = datapath_idle_seen && !complete && working == '0 &&
      (released ? crossings_ready && mailbox_empty : memory_clear);

endmodule
