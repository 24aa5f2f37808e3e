// A countdown timer with an AXI4-Lite slave and an interrupt. Nothing in it is particular to the
// RC1000. timer.rdl describes its registers.
module timer (
    input wire aclk,
    input wire aresetn,

    input  wire        s_axil_awvalid,
    output wire        s_axil_awready,
    input  wire [ 2:0] s_axil_awaddr,
    input  wire        s_axil_wvalid,
    output wire        s_axil_wready,
    input  wire [31:0] s_axil_wdata,
    output reg         s_axil_bvalid,
    input  wire        s_axil_bready,
    input  wire        s_axil_arvalid,
    output wire        s_axil_arready,
    input  wire [ 2:0] s_axil_araddr,
    output reg         s_axil_rvalid,
    input  wire        s_axil_rready,
    output reg  [31:0] s_axil_rdata,

    output reg irq
);

  localparam [2:0] COUNT = 0, STATUS = 4;

  reg [31:0] count_q;
  wire writes = s_axil_awvalid && s_axil_wvalid && !s_axil_bvalid;

  assign s_axil_awready = writes;
  assign s_axil_wready  = writes;
  assign s_axil_arready = !s_axil_rvalid;

  always @(posedge aclk) begin
    if (count_q != 0) count_q <= count_q - 1;
    if (writes && s_axil_awaddr == COUNT) count_q <= s_axil_wdata;
    if (writes && s_axil_awaddr == STATUS && s_axil_wdata[0]) irq <= 0;
    if (count_q == 1) irq <= 1;

    s_axil_bvalid <= writes || (s_axil_bvalid && !s_axil_bready);
    s_axil_rvalid <= s_axil_rvalid ? !s_axil_rready : s_axil_arvalid;
    if (!s_axil_rvalid) s_axil_rdata <= s_axil_araddr == COUNT ? count_q : {30'd0, count_q != 0, irq};

    if (!aresetn) {count_q, irq, s_axil_bvalid, s_axil_rvalid} <= 0;
  end

endmodule
