// Serves the writes of a design's AXI4 or AXI4-Lite master, in order. AWLEN ends a burst, and WLAST
// is only checked. The response comes after the data is in the banks.
module rc1000_axi_write_slave #(
    parameter int Bytes = 4,
    parameter int IdBits = 1,
    parameter bit Lite = 0,
    parameter logic [31:0] Salt = 0
) (
    input logic        clk_i,
    input logic        reset_i,
    input logic [47:0] stalls_i,

    input  logic               awvalid_i,
    output logic               awready_o,
    input  logic [       23:0] awaddr_i,
    input  logic [        7:0] awlen_i,
    input  logic [        2:0] awsize_i,
    input  logic [        1:0] awburst_i,
    input  logic [ IdBits-1:0] awid_i,
    input  logic               wvalid_i,
    output logic               wready_o,
    input  logic [8*Bytes-1:0] wdata_i,
    input  logic [  Bytes-1:0] wstrb_i,
    output logic               bvalid_o,
    input  logic               bready_i,
    output logic [        1:0] bresp_o,
    output logic [ IdBits-1:0] bid_o,

    `include "rc1000_memory_pins.svh"
);

  logic address_valid, address_ready, data_valid, beat_valid, beat_last, port_ready;
  logic written, written_last, error, error_q, response_ready, early_q;
  logic [23:0] beat_address;
  logic [Bytes-1:0] beat_lanes;
  logic [IdBits-1:0] beat_id;

  // Like most AXI4-Lite slaves, this one accepts the address and the data together. With
  // backpressure it also accepts them apart, which a master must allow.
  always_ff @(posedge clk_i) early_q <= !Lite || stalls_i[15:0] != 0;

  rc1000_stall #(
      .Salt(Salt)
  ) u_address_stall (
      .*,
      .hold_i (1'b0),
      .valid_i(awvalid_i),
      .ready_o(awready_o),
      .valid_o(address_valid),
      .ready_i(address_ready)
  );

  rc1000_stall #(
      .Salt(Salt + 1)
  ) u_data_stall (
      .*,
      .hold_i (1'b0),
      .valid_i(wvalid_i),
      .ready_o(wready_o),
      .valid_o(data_valid),
      .ready_i(beat_valid && port_ready)
  );

  rc1000_axi_burst #(
      .Bytes (Bytes),
      .IdBits(IdBits)
  ) u_burst (
      .*,
      .early_i(early_q),
      .valid_i(address_valid),
      .ready_o(address_ready),
      .addr_i(awaddr_i),
      .len_i(awlen_i),
      .size_i(awsize_i),
      .burst_i(awburst_i),
      .id_i(awid_i),
      .beat_valid_o(beat_valid),
      .beat_ready_i(data_valid && port_ready),
      .beat_address_o(beat_address),
      .beat_lanes_o(beat_lanes),
      .beat_last_o(beat_last),
      .beat_id_o(beat_id)
  );

  rc1000_memory_port #(
      .Bytes  (Bytes),
      .TagBits(IdBits + 1)
  ) u_port (
      .*,
      .request_valid_i(beat_valid && data_valid),
      .request_ready_o(port_ready),
      .request_write_i(1'b1),
      .request_address_i(beat_address),
      .request_enables_i(wstrb_i & beat_lanes),
      .request_data_i(wdata_i),
      .request_tag_i({beat_last, beat_id}),
      .response_valid_o(written),
      .response_ready_i(!written_last || response_ready),
      /* verilator lint_off PINCONNECTEMPTY */
      .response_data_o(),
      /* verilator lint_on PINCONNECTEMPTY */
      .response_error_o(error),
      .response_tag_o({written_last, bid_o})
  );

  assign bresp_o = {2{error || error_q}};  // DECERR

  always_ff @(posedge clk_i) begin
    if (reset_i || (bvalid_o && bready_i)) error_q <= 1'b0;
    else if (written && error) error_q <= 1'b1;
  end

  rc1000_stall #(
      .Salt(Salt + 2)
  ) u_response_stall (
      .*,
      .hold_i (1'b0),
      .valid_i(written && written_last),
      .ready_o(response_ready),
      .valid_o(bvalid_o),
      .ready_i(bready_i)
  );

endmodule
