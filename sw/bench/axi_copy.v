// The core of the bus benchmark: copies `bursts` bursts of 16 words through an AXI4 master. Reads and
// writes overlap, through a FIFO of 64 words.
module axi_copy (
    input wire clk,
    input wire rst,

    input  wire        start,
    input  wire [31:0] source,
    input  wire [31:0] target,
    input  wire [15:0] bursts,
    output reg         irq,

    output wire        m_axi_arvalid,
    input  wire        m_axi_arready,
    output reg  [31:0] m_axi_araddr,
    output wire [ 7:0] m_axi_arlen,
    output wire [ 2:0] m_axi_arsize,
    output wire [ 1:0] m_axi_arburst,
    output wire        m_axi_arid,
    input  wire        m_axi_rvalid,
    output wire        m_axi_rready,
    input  wire [31:0] m_axi_rdata,
    output wire        m_axi_awvalid,
    input  wire        m_axi_awready,
    output reg  [31:0] m_axi_awaddr,
    output wire [ 7:0] m_axi_awlen,
    output wire [ 2:0] m_axi_awsize,
    output wire [ 1:0] m_axi_awburst,
    output wire        m_axi_awid,
    output wire        m_axi_wvalid,
    input  wire        m_axi_wready,
    output wire [31:0] m_axi_wdata,
    output wire [ 3:0] m_axi_wstrb,
    output wire        m_axi_wlast,
    input  wire        m_axi_bvalid,
    output wire        m_axi_bready,
    /* verilator lint_off UNUSEDSIGNAL */
    input  wire        m_axi_rlast,
    input  wire        m_axi_rid,
    input  wire        m_axi_bid
    /* verilator lint_on UNUSEDSIGNAL */
);

  reg [31:0] fifo_q[0:63];
  reg [19:0] read_q, written_q;  // words
  reg [15:0] total_q, reads_q, writes_q, responses_q;  // bursts

  assign {m_axi_arlen, m_axi_arsize, m_axi_arburst, m_axi_arid} = {8'd15, 3'd2, 2'd1, 1'b0};
  assign {m_axi_awlen, m_axi_awsize, m_axi_awburst, m_axi_awid} = {8'd15, 3'd2, 2'd1, 1'b0};
  assign {m_axi_rready, m_axi_bready, m_axi_wstrb} = 6'h3F;
  assign m_axi_arvalid = reads_q != total_q && reads_q - written_q[19:4] < 4;
  assign m_axi_awvalid = writes_q != reads_q;
  assign m_axi_wvalid = written_q != read_q;
  assign m_axi_wdata = fifo_q[written_q[5:0]];
  assign m_axi_wlast = written_q[3:0] == 15;

  always @(posedge clk) begin
    if (m_axi_arvalid && m_axi_arready) begin
      reads_q <= reads_q + 1;
      m_axi_araddr <= m_axi_araddr + 64;
    end
    if (m_axi_awvalid && m_axi_awready) begin
      writes_q <= writes_q + 1;
      m_axi_awaddr <= m_axi_awaddr + 64;
    end
    if (m_axi_rvalid) begin
      fifo_q[read_q[5:0]] <= m_axi_rdata;
      read_q <= read_q + 1;
    end
    if (m_axi_wvalid && m_axi_wready) written_q <= written_q + 1;
    if (m_axi_bvalid) responses_q <= responses_q + 1;
    irq <= m_axi_bvalid && responses_q + 1 == total_q;

    if (rst || start) begin
      {read_q, written_q, reads_q, writes_q, responses_q} <= 0;
      total_q <= rst ? 0 : bursts;
      m_axi_araddr <= source;
      m_axi_awaddr <= target;
    end
  end

endmodule
