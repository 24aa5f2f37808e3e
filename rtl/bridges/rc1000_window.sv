// The FPGA's side of the register window, which carries one host access at a time.
//
// Clock crossing. The board sets the access's pins and then inverts request_i. They stay constant
// until done_o equals request_i again, so only request_i needs a synchroniser. rdata_o is valid
// from then until the next request.
module rc1000_window (
    input logic clk_i,
    input logic reset_i,

    input  logic        request_i,
    input  logic        write_i,
    input  logic        bridge_i,   // the access is to the bridge's registers, not to a slave
    input  logic [31:0] address_i,
    input  logic [ 3:0] enables_i,
    input  logic [31:0] wdata_i,
    output logic        done_o,
    output logic [31:0] rdata_o,

    // A start is a pulse. The other outputs are constant from then until finish_i.
    output logic        start_slave_o,
    output logic        start_bridge_o,
    output logic        write_o,
    output logic [31:0] address_o,
    output logic [ 3:0] enables_o,
    output logic [31:0] wdata_o,
    input  logic        finish_i,
    input  logic [31:0] rdata_i
);

  logic request, started_q;

  shell_sync u_request (
      .clk_i,
      .clear_i(reset_i),
      .async_i(request_i),
      .sync_o (request)
  );

  always_ff @(posedge clk_i) begin
    start_slave_o  <= 1'b0;
    start_bridge_o <= 1'b0;
    if (reset_i) begin
      {started_q, done_o, write_o, address_o, enables_o, wdata_o} <= '0;
    end else if (request != started_q) begin
      started_q <= request;
      start_slave_o <= !bridge_i;
      start_bridge_o <= bridge_i;
      write_o <= write_i;
      address_o <= address_i;
      enables_o <= enables_i;
      wdata_o <= wdata_i;
    end else if (finish_i) begin
      done_o  <= started_q;
      rdata_o <= rdata_i;
    end
  end

endmodule
