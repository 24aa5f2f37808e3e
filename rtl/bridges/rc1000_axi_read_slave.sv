// Serves the reads of a design's AXI4 or AXI4-Lite master from the banks, in order.
module rc1000_axi_read_slave #(
    parameter int Bytes = 4,
    parameter int IdBits = 1,
    parameter logic [31:0] Salt = 0
) (
    input logic        clk_i,
    input logic        reset_i,
    input logic [47:0] stalls_i,

    input  logic               arvalid_i,
    output logic               arready_o,
    input  logic [       23:0] araddr_i,
    input  logic [        7:0] arlen_i,
    input  logic [        2:0] arsize_i,
    input  logic [        1:0] arburst_i,
    input  logic [ IdBits-1:0] arid_i,
    output logic               rvalid_o,
    input  logic               rready_i,
    output logic [8*Bytes-1:0] rdata_o,
    output logic [        1:0] rresp_o,
    output logic               rlast_o,
    output logic [ IdBits-1:0] rid_o,

    `include "rc1000_memory_pins.svh"
);

  logic address_valid, address_ready, beat_valid, beat_ready, beat_last;
  logic data_valid, data_ready, error;
  logic [23:0] beat_address;
  logic [Bytes-1:0] beat_lanes;
  logic [IdBits-1:0] beat_id;

  rc1000_stall #(
      .Salt(Salt)
  ) u_address_stall (
      .*,
      .hold_i (1'b0),
      .valid_i(arvalid_i),
      .ready_o(arready_o),
      .valid_o(address_valid),
      .ready_i(address_ready)
  );

  rc1000_axi_burst #(
      .Bytes (Bytes),
      .IdBits(IdBits)
  ) u_burst (
      .*,
      .early_i(1'b1),
      .valid_i(address_valid),
      .ready_o(address_ready),
      .addr_i(araddr_i),
      .len_i(arlen_i),
      .size_i(arsize_i),
      .burst_i(arburst_i),
      .id_i(arid_i),
      .beat_valid_o(beat_valid),
      .beat_ready_i(beat_ready),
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
      .request_valid_i(beat_valid),
      .request_ready_o(beat_ready),
      .request_write_i(1'b0),
      .request_address_i(beat_address),
      .request_enables_i(beat_lanes),
      .request_data_i({Bytes{8'd0}}),
      .request_tag_i({beat_last, beat_id}),
      .response_valid_o(data_valid),
      .response_ready_i(data_ready),
      .response_data_o(rdata_o),
      .response_error_o(error),
      .response_tag_o({rlast_o, rid_o})
  );

  assign rresp_o = {2{error}};  // DECERR

  rc1000_stall #(
      .Salt(Salt + 1)
  ) u_data_stall (
      .*,
      .hold_i (1'b0),
      .valid_i(data_valid),
      .ready_o(data_ready),
      .valid_o(rvalid_o),
      .ready_i(rready_i)
  );

endmodule
