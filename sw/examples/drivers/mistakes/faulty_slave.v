// An AXI4-Lite slave that can only be read. Offset 0 works, and each other offset has a fault.
module faulty_slave (
    input  wire        clk,
    input  wire        rst,
    input  wire        arvalid,
    input  wire [ 3:0] araddr,
    output reg         rvalid,
    input  wire        rready,
    output reg  [ 1:0] rresp,
    output wire [31:0] rdata
);

  localparam [3:0] ERROR = 4, SILENT = 8, TWICE = 12;

  reg again_q;

  assign rdata = 42;

  always @(posedge clk) begin
    if (rst) begin
      {rvalid, again_q} <= 0;
    end else if (arvalid) begin
      rvalid  <= araddr != SILENT;
      again_q <= araddr == TWICE;
      rresp   <= araddr == ERROR ? 2'b10 : 2'b00;
    end else if (rready) begin
      {rvalid, again_q} <= {again_q, 1'b0};
    end
  end

endmodule
