// A core with every kind of bus, for tests/sw/sdk/test_buses.py. Each slave is a small memory. Each
// master copies from `source` to `target`. The stream removes zero bytes. `bug` plants one fault.
/* verilator lint_off DECLFILENAME */
/* verilator lint_off UNUSEDSIGNAL */
/* verilator lint_off WIDTH */
module every_bus (
    input logic clk,
    input logic resetn,

    input logic s_axil_awvalid, s_axil_wvalid, s_axil_bready, s_axil_arvalid, s_axil_rready,
    output logic s_axil_awready, s_axil_wready, s_axil_bvalid, s_axil_arready, s_axil_rvalid,
    input logic [12:0] s_axil_awaddr, s_axil_araddr,
    input logic [31:0] s_axil_wdata,
    input logic [3:0] s_axil_wstrb,
    output logic [31:0] s_axil_rdata,
    output logic [1:0] s_axil_bresp, s_axil_rresp,

    input logic S00_AXI_AWVALID, S00_AXI_WVALID, S00_AXI_WLAST, S00_AXI_ARVALID,
    input logic S00_AXI_BREADY, S00_AXI_RREADY,
    output logic S00_AXI_BVALID, S00_AXI_RVALID, S00_AXI_RLAST, S00_AXI_AWREADY, S00_AXI_WREADY,
    input logic [5:0] S00_AXI_AWADDR, S00_AXI_ARADDR,
    input logic [127:0] S00_AXI_WDATA,
    input logic [15:0] S00_AXI_WSTRB,
    output logic [127:0] S00_AXI_RDATA,

    input logic wb_cyc_i, wb_stb_i, wb_we_i,
    input logic [2:0] wb_adr_i,
    input logic [7:0] wb_dat_i,
    output logic [7:0] wb_dat_o,
    output logic wb_ack_o, wb_err_o,

    input logic i_pipe_cyc, i_pipe_stb, i_pipe_we,
    input logic [4:2] i_pipe_addr,
    input logic [31:0] i_pipe_data,
    output logic [31:0] o_pipe_data,
    output logic o_pipe_ack, o_pipe_stall,

    input logic PSEL, PENABLE, PWRITE,
    input logic [4:0] PADDR,
    input logic [31:0] PWDATA,
    output logic [31:0] PRDATA,
    output logic PREADY, PSLVERR,

    output logic m_axi_awvalid, m_axi_wvalid, m_axi_wlast, m_axi_bready, m_axi_arvalid, m_axi_rready,
    input logic m_axi_awready, m_axi_wready, m_axi_bvalid, m_axi_arready, m_axi_rvalid, m_axi_rlast,
    output logic [31:0] m_axi_awaddr, m_axi_araddr,
    output logic [7:0] m_axi_awlen, m_axi_arlen, m_axi_wstrb,
    output logic [2:0] m_axi_awsize, m_axi_arsize, m_axi_awid, m_axi_arid,
    output logic [1:0] m_axi_awburst, m_axi_arburst,
    output logic [63:0] m_axi_wdata,
    input logic [63:0] m_axi_rdata,
    input logic [2:0] m_axi_bid, m_axi_rid,
    input logic [1:0] m_axi_bresp, m_axi_rresp,

    output logic dbus_CYC, dbus_STB, dbus_WE,
    output logic [30:0] dbus_ADR,
    output logic [15:0] dbus_DAT_MOSI,
    input logic [15:0] dbus_DAT_MISO,
    input logic dbus_ACK,

    output logic burst_cyc_o, burst_stb_o, burst_we_o,
    output logic [31:0] burst_adr_o, burst_dat_o,
    input logic [31:0] burst_dat_i,
    input logic burst_ack_i, burst_stall_i,

    output logic m_psel, m_penable, m_pwrite,
    output logic [31:0] m_paddr,
    output logic [7:0] m_pwdata,
    input logic [7:0] m_prdata,
    input logic m_pready,

    input logic s_axis_tvalid, s_axis_tlast, m_axis_tready,
    input logic [47:0] s_axis_tdata,
    input logic [5:0] s_axis_tkeep,
    output logic s_axis_tready, m_axis_tvalid, m_axis_tlast,
    output logic [95:0] m_axis_tdata,
    output logic [11:0] m_axis_tkeep,

    input logic start,
    input logic [1:0] master,  // 0 AXI4, 1 Wishbone, 2 pipelined Wishbone, 3 APB
    input logic [31:0] source, target,
    input logic [8:0] beats,
    input logic [2:0] size,
    input logic [1:0] read_burst,
    input logic [4:0] bug,
    input logic doubles,  // the stream sends each beat twice
    input logic [199:0] wide_in,
    output logic [199:0] wide_out,
    output logic [7:0] starts, torn_updates,
    output logic [1:0] worst_response,
    output logic [31:0] never_reset,
    output logic done_irq,  // a pulse
    output logic level_irq_n
);

  localparam int DropsValid = 1, ChangesData = 2, EarlyLast = 3, NoLast = 4, WrongLanes = 5;
  localparam int OmitsBeat = 6, ExtraResponse = 7, NoSetup = 8, TakesNoInput = 9, Spins = 10;
  localparam int IgnoresReady = 11, AcknowledgesTwice = 12, OmitsCycle = 13;

  // ---- Ports ----

  logic [7:0] spin_q;
  assign wide_out = ~wide_in;
  always_ff @(posedge clk) begin
    starts <= resetn ? starts + start : 0;
    torn_updates <= resetn ? torn_updates + (wide_in[0] != wide_in[199]) : 0;
    if (start) never_reset <= never_reset + 1;
    if (bug == Spins) spin_q <= spin_q + 1;
  end

  // ---- AXI4-Lite slave. 0x40 is the level interrupt, 0x80 an error, and 0x84 never answers. ----

  logic [31:0] lite_q[16];
  logic lite_writes;
  assign lite_writes = s_axil_awvalid && s_axil_wvalid && !s_axil_bvalid && s_axil_awaddr != 'h84;
  assign {s_axil_awready, s_axil_wready, s_axil_arready} = {{2{lite_writes}}, !s_axil_rvalid};
  always_ff @(posedge clk) begin
    if (s_axil_bready || bug == IgnoresReady) s_axil_bvalid <= 0;
    if (s_axil_rready) s_axil_rvalid <= 0;
    if (lite_writes) begin
      {s_axil_bvalid, s_axil_bresp} <= {1'b1, s_axil_awaddr == 'h80, 1'b0};
      if (s_axil_awaddr == 'h40) level_irq_n <= !s_axil_wdata[0];
      for (int i = 0; i < 4; i++) begin
        if (s_axil_wstrb[i] && s_axil_awaddr < 'h40) lite_q[s_axil_awaddr/4][8*i+:8] <= s_axil_wdata[8*i+:8];
      end
    end
    if (s_axil_arvalid && s_axil_arready && s_axil_araddr != 'h84) begin
      {s_axil_rvalid, s_axil_rresp} <= {1'b1, {2{s_axil_araddr == 'h80}}};
      s_axil_rdata <= s_axil_araddr < 'h40 ? lite_q[s_axil_araddr/4] : s_axil_araddr + spin_q[7:0] / 256;
    end
    if (!resetn) {s_axil_bvalid, s_axil_rvalid, level_irq_n} <= 3'b001;
  end

  // ---- AXI4 slave, which takes the data before the address ----

  logic [127:0] full_q[4], full_data_q;
  logic [15:0] full_strobes_q;
  assign {S00_AXI_RLAST, S00_AXI_WREADY} = {bug != NoLast, !S00_AXI_AWREADY};
  always_ff @(posedge clk) begin
    if (S00_AXI_BREADY) S00_AXI_BVALID <= 0;
    if (S00_AXI_RREADY) S00_AXI_RVALID <= 0;
    if (S00_AXI_WVALID && S00_AXI_WREADY && S00_AXI_WLAST)
      {S00_AXI_AWREADY, full_data_q, full_strobes_q} <= {1'b1, S00_AXI_WDATA, S00_AXI_WSTRB};
    if (S00_AXI_AWVALID && S00_AXI_AWREADY) begin
      {S00_AXI_AWREADY, S00_AXI_BVALID} <= 2'b01;
      for (int i = 0; i < 16; i++) begin
        if (full_strobes_q[i]) full_q[S00_AXI_AWADDR/16][8*i+:8] <= full_data_q[8*i+:8];
      end
    end
    if (S00_AXI_ARVALID) {S00_AXI_RVALID, S00_AXI_RDATA} <= {1'b1, full_q[S00_AXI_ARADDR/16]};
    if (!resetn) {S00_AXI_BVALID, S00_AXI_RVALID, S00_AXI_AWREADY} <= 0;
  end

  // ---- Wishbone and APB slaves. The last register of the classic and the APB slave is an error. ----

  logic [7:0] classic_q[8];
  logic [31:0] pipe_q[8], apb_q[8];
  logic [1:0] pipe_wait_q, apb_wait_q;
  logic pipe_acked_q;
  assign o_pipe_stall = pipe_wait_q != 2;
  assign {PREADY, PSLVERR, PRDATA} = {apb_wait_q == 3, PADDR == 28, apb_q[PADDR/4]};
  always_ff @(posedge clk) begin
    {wb_ack_o, wb_err_o} <= 0;
    if (wb_cyc_i && wb_stb_i && (!wb_ack_o || bug == AcknowledgesTwice) && !wb_err_o) begin
      {wb_ack_o, wb_err_o, wb_dat_o} <= {wb_adr_i != 7, wb_adr_i == 7, classic_q[wb_adr_i]};
      if (wb_we_i) classic_q[wb_adr_i] <= wb_dat_i;
    end

    // Each accepted request adds to the register, so a repeated one would show.
    pipe_wait_q <= i_pipe_stb && o_pipe_stall ? pipe_wait_q + 1 : 0;
    {o_pipe_ack, pipe_acked_q} <= {pipe_acked_q || (bug == ExtraResponse && i_pipe_stb), 1'b0};
    if (i_pipe_cyc && i_pipe_stb && !o_pipe_stall) begin
      {pipe_acked_q, o_pipe_data} <= {1'b1, pipe_q[i_pipe_addr]};
      if (i_pipe_we) pipe_q[i_pipe_addr] <= pipe_q[i_pipe_addr] + i_pipe_data;
    end
    if (!resetn) for (int i = 0; i < 8; i++) pipe_q[i] <= 0;

    apb_wait_q <= PSEL && PENABLE ? apb_wait_q + 1 : 0;
    if (PSEL && PENABLE && PREADY && PWRITE) apb_q[PADDR/4] <= PWDATA;
  end

  // ---- The masters. Each reads `beats` beats into a buffer, and then writes them. ----

  logic [63:0] buffer_q[256];
  logic reading_q, writing_q, address_sent_q, setup_done_q, glitch_q;
  logic [8:0] sent_q, answered_q, last_beat;
  logic busy, has_more, sends, answers;
  logic [31:0] base;
  logic [63:0] data, read_data;
  logic [2:0] write_lane, read_lane;

  assign busy = reading_q || writing_q;
  assign has_more = busy && sent_q != beats && !(bug == DropsValid && glitch_q);
  assign base = reading_q ? source : target;
  assign data = buffer_q[sent_q[7:0]] ^ (bug == ChangesData && glitch_q);
  assign last_beat = beats - 1;

  assign write_lane = target + (sent_q << size);
  assign read_lane = read_burst == 0 ? source : source + (answered_q << size);
  assign {m_axi_araddr, m_axi_arlen, m_axi_arsize, m_axi_arburst} = {source, last_beat[7:0], size, read_burst};
  assign {m_axi_awaddr, m_axi_awlen, m_axi_awsize, m_axi_awburst} = {target, last_beat[7:0], size, 2'b01};
  assign {m_axi_arid, m_axi_awid, m_axi_bready, m_axi_rready} = {3'd5, 3'd6, 2'b11};
  assign m_axi_arvalid = master == 0 && reading_q && !address_sent_q;
  assign m_axi_awvalid = master == 0 && writing_q && !address_sent_q;
  assign m_axi_wvalid = master == 0 && writing_q && has_more && !(bug == OmitsBeat && sent_q == 2);
  assign m_axi_wlast = bug != NoLast && sent_q == (bug == EarlyLast ? 1 : last_beat);
  assign m_axi_wdata = data << 8 * write_lane;
  assign m_axi_wstrb = bug == WrongLanes ? '1 : ~(8'hFF << (1 << size)) << write_lane;

  assign dbus_STB = master == 1 && has_more;
  assign dbus_CYC = dbus_STB && bug != OmitsCycle;
  assign {dbus_WE, dbus_ADR, dbus_DAT_MOSI} = {writing_q, 31'(base / 2 + sent_q), data[15:0]};

  assign {burst_cyc_o, burst_stb_o} = {master == 2 && busy, master == 2 && has_more};
  assign {burst_we_o, burst_adr_o, burst_dat_o} = {writing_q, 32'(base + 4 * sent_q), data[31:0]};

  assign m_psel = master == 3 && has_more;
  assign m_penable = m_psel && (setup_done_q || bug == NoSetup);
  assign {m_pwrite, m_paddr, m_pwdata} = {writing_q, 32'(base + sent_q), data[7:0]};

  always_comb begin
    case (master)
      0: {sends, answers, read_data} = {m_axi_wvalid && m_axi_wready, m_axi_rvalid, m_axi_rdata >> 8 * read_lane};
      1: {sends, answers, read_data} = {dbus_ACK, dbus_ACK, 64'(dbus_DAT_MISO)};
      2: {sends, answers, read_data} = {burst_stb_o && !burst_stall_i, burst_ack_i, 64'(burst_dat_i)};
      default: {sends, answers, read_data} = {{2{m_penable && m_pready}}, 64'(m_prdata)};
    endcase
  end

  always_ff @(posedge clk) begin
    done_irq <= 0;
    glitch_q <= busy && !glitch_q;
    setup_done_q <= m_psel && !sends;
    sent_q <= sent_q + sends;
    answered_q <= answered_q + answers;
    if (answers && reading_q) buffer_q[answered_q[7:0]] <= read_data;
    if ((m_axi_arvalid && m_axi_arready) || (m_axi_awvalid && m_axi_awready)) address_sent_q <= 1;
    if (m_axi_rvalid) worst_response <= worst_response | m_axi_rresp;
    if (m_axi_bvalid) worst_response <= worst_response | m_axi_bresp;
    if (start || m_axi_bvalid || (answers && answered_q == last_beat)) begin
      {reading_q, writing_q, done_irq} <= {start, reading_q, writing_q};
      {sent_q, answered_q, address_sent_q} <= 0;
    end
    if (!resetn) {reading_q, writing_q, sent_q, answered_q, worst_response} <= 0;

    if (resetn && m_axi_rvalid) assert (m_axi_rid == 5 && m_axi_rlast == (answered_q == last_beat));
    if (resetn && m_axi_bvalid) assert (m_axi_bid == 6);
  end

  // ---- The stream ----

  assign s_axis_tready = (!m_axis_tvalid || m_axis_tready) && bug != TakesNoInput;
  always_ff @(posedge clk) begin
    if (m_axis_tready || bug == IgnoresReady) m_axis_tvalid <= 0;
    if (s_axis_tvalid && s_axis_tready) begin
      {m_axis_tvalid, m_axis_tlast, m_axis_tdata} <= {1'b1, s_axis_tlast && bug != NoLast, {2{s_axis_tdata}}};
      for (int i = 0; i < 12; i++)
        m_axis_tkeep[i] <= s_axis_tkeep[i%6] && s_axis_tdata[8*(i%6)+:8] != 0 && (i < 6 || doubles);
    end
    if (!resetn) m_axis_tvalid <= 0;
  end

endmodule
