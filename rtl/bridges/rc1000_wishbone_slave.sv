// Serves a design's Wishbone master from the banks. A burst is served as classic cycles, which the
// standard allows. An APB master uses this module too, with PSEL as CYC and PENABLE as STB.
module rc1000_wishbone_slave #(
    parameter int Bytes = 4,
    parameter bit Pipelined = 0,
    parameter logic [31:0] Salt = 0
) (
    input logic        clk_i,
    input logic        reset_i,
    input logic [47:0] stalls_i,

    input  logic               cyc_i,
    input  logic               stb_i,
    input  logic               we_i,
    input  logic [       23:0] adr_i,
    input  logic [  Bytes-1:0] sel_i,
    input  logic [8*Bytes-1:0] dat_i,
    output logic               stall_o,
    output logic               terminate_o,  // ERR if error_o is high, and otherwise ACK
    output logic               error_o,
    output logic [8*Bytes-1:0] dat_o,

    `include "rc1000_memory_pins.svh"
);

  logic [4:0] outstanding_q;
  logic aborted_q;  // the outstanding responses belong to a cycle that the master has ended
  logic may_request, request_valid, request_ready, accepts, response_valid, responds;

  assign may_request = Pipelined ? !aborted_q : outstanding_q == 0;
  assign stall_o = !(may_request && accepts);
  assign terminate_o = responds && !aborted_q;

  rc1000_stall #(
      .Salt(Salt)
  ) u_request_stall (
      .*,
      .hold_i (1'b0),
      .valid_i(cyc_i && stb_i && may_request),
      .ready_o(accepts),
      .valid_o(request_valid),
      .ready_i(request_ready)
  );

  logic response_ready;

  rc1000_memory_port #(
      .Bytes(Bytes)
  ) u_port (
      .*,
      .request_valid_i(request_valid),
      .request_ready_o(request_ready),
      .request_write_i(we_i),
      .request_address_i(adr_i),
      .request_enables_i(we_i ? sel_i : {Bytes{1'b1}}),  // many masters leave SEL low in a read
      .request_data_i(dat_i),
      .request_tag_i(1'b0),
      .response_valid_o(response_valid),
      .response_ready_i(response_ready),
      .response_data_o(dat_o),
      .response_error_o(error_o),
      /* verilator lint_off PINCONNECTEMPTY */
      .response_tag_o()
      /* verilator lint_on PINCONNECTEMPTY */
  );

  rc1000_stall #(
      .Salt(Salt + 1)
  ) u_response_stall (
      .*,
      .hold_i (1'b0),
      .valid_i(response_valid),
      .ready_o(response_ready),
      .valid_o(responds),
      .ready_i(1'b1)
  );

  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      outstanding_q <= '0;
      aborted_q <= 1'b0;
    end else begin
      outstanding_q <= outstanding_q + 5'(request_valid && request_ready) - 5'(responds);
      aborted_q <= outstanding_q != 5'(responds) && (aborted_q || !cyc_i);
    end
  end

endmodule
