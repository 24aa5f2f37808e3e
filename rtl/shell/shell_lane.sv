// One lane of the shell (the logic around a datapath). A lane streams blocks from its SRAM bank to
// its core and back. It has the bank request, the movers that read and write the bank, and one
// asynchronous FIFO in each direction.
module shell_lane (
    input logic mclk_i,
    input logic stop_i,          // ends a run at once
    input logic memory_clear_i,

    input  logic        arm_i,
    input  logic [17:0] blocks_i,         // with arm_i
    input  logic        start_i,
    input  logic [ 6:0] fifo_depth_i,
    input  logic [ 4:0] access_cycles_i,
    output logic        armed_o,
    output logic        working_o,        // from the grant to the last write
    output logic        finishes_o,       // the run finishes at this edge

    output logic        bank_req_o,
    input  logic        bank_gnt_i,
    output logic        sram_en_o,
    output logic        sram_we_o,
    output logic [18:0] sram_addr_o,
    output logic [31:0] sram_wdata_o,
    input  logic [31:0] sram_rdata_i,

    input  logic         vclk_i,
    input  logic         core_clear_i,
    output logic         in_valid_o,
    input  logic         in_ready_i,
    output logic [127:0] in_data_o,
    input  logic         out_valid_i,
    output logic         out_ready_o,
    input  logic [127:0] out_data_i
);

  logic [17:0] blocks_q;
  logic fetched_valid, result_valid, result_ready, in_valid, out_ready;
  logic [6:0] fetched_level;
  logic [127:0] fetched_data, result_data;

  always_ff @(posedge mclk_i) begin
    if (arm_i) blocks_q <= blocks_i;
    if (stop_i || finishes_o) begin
      armed_o <= 1'b0;
      working_o <= 1'b0;
      bank_req_o <= 1'b0;
    end else begin
      armed_o <= (armed_o || arm_i) && !start_i;
      if (bank_req_o && bank_gnt_i) working_o <= 1'b1;
      if (start_i) bank_req_o <= 1'b1;
    end
  end

  shell_movers u_movers (
      .clk_i          (mclk_i),
      .working_i      (working_o),
      .blocks_i       (blocks_q),
      .fifo_depth_i,
      .access_cycles_i,
      .finishes_o,
      .sram_en_o,
      .sram_we_o,
      .sram_addr_o,
      .sram_wdata_o,
      .sram_rdata_i,
      .fetched_level_i(fetched_level),
      .fetched_valid_o(fetched_valid),
      .fetched_data_o (fetched_data),
      .result_valid_i (result_valid),
      .result_ready_o (result_ready),
      .result_data_i  (result_data)
  );

  /* verilator lint_off PINCONNECTEMPTY */
  shell_fifo u_to_core (
      .depth_i (fifo_depth_i),
      .wclk_i  (mclk_i),
      .wclear_i(memory_clear_i),
      .wvalid_i(fetched_valid),
      .wready_o(),  // the fetch mover checks wlevel_o before it starts a block
      .wdata_i (fetched_data),
      .wlevel_o(fetched_level),
      .rclk_i  (vclk_i),
      .rclear_i(core_clear_i),
      .rvalid_o(in_valid),
      .rready_i(in_ready_i),
      .rdata_o (in_data_o)
  );

  shell_fifo u_from_core (
      .depth_i (fifo_depth_i),
      .wclk_i  (vclk_i),
      .wclear_i(core_clear_i),
      .wvalid_i(out_valid_i),
      .wready_o(out_ready),
      .wdata_i (out_data_i),
      .wlevel_o(),
      .rclk_i  (mclk_i),
      .rclear_i(memory_clear_i),
      .rvalid_o(result_valid),
      .rready_i(result_ready),
      .rdata_o (result_data)
  );
  /* verilator lint_on PINCONNECTEMPTY */

  // The datapath interface guarantees that these signals are low during reset.
  assign in_valid_o  = in_valid && !core_clear_i;
  assign out_ready_o = out_ready && !core_clear_i;

`ifndef SYNTHESIS
  always @(posedge mclk_i) begin
    if (fetched_valid && !stop_i) assert (fetched_level < fifo_depth_i) else $error("the input FIFO overflowed");
  end
`endif

endmodule
