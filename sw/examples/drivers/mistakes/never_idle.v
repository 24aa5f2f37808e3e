// A board design for the faulty drivers that need one. It never asserts idle_o. It replies to the
// control byte 1, calls $fatal on 255, and ignores all other bytes.
module never_idle (
    input wire mclk_i,
    input wire rst_ni,
    input wire control_valid_i,
    input wire [7:0] control_data_i,
    output wire control_ready_o,
    output reg status_valid_o,
    output wire [7:0] status_data_o,
    input wire status_ready_i,
    output wire idle_o,

    // verilator lint_off UNUSEDSIGNAL
    input wire vclk_i,
    input wire gpo_i,
    input wire [3:0] bank_gnt_i,
    input wire [127:0] sram_rdata_i,
    // verilator lint_on UNUSEDSIGNAL
    output wire gpi_o,
    output wire [3:0] bank_req_o,
    output wire [3:0] sram_en_o,
    output wire [3:0] sram_we_o,
    output wire [15:0] sram_be_o,
    output wire [75:0] sram_addr_o,
    output wire [127:0] sram_wdata_o
);

  assign control_ready_o = 1'b1;
  assign status_data_o = 8'd1;
  assign idle_o = 1'b0;
  assign {gpi_o, bank_req_o, sram_en_o, sram_we_o, sram_be_o, sram_addr_o, sram_wdata_o} = 0;

  always @(posedge mclk_i) begin
    if (!rst_ni || status_ready_i) status_valid_o <= 1'b0;
    if (rst_ni && control_valid_i && control_data_i == 8'd1) status_valid_o <= 1'b1;
    if (rst_ni && control_valid_i && control_data_i == 8'd255) $fatal(1, "255 is not a command");
  end

endmodule
