// A board design in plain Verilog-2001: blurs a grey image from bank 0 into bank 1, a pixel a clock.
//
// The host sends the width and the height, two bytes each, low byte first. The design acquires both
// banks, and sends the status byte 1 after it has released them. Pixels are bytes in row-major
// order. The result has no border, so its width and height are each two pixels smaller.
module blur #(
    parameter MAX_WIDTH = 2048
) (
    input wire mclk_i,
    input wire rst_ni,

    output wire [  3:0] bank_req_o,
    output wire [  3:0] sram_en_o,
    output wire [  3:0] sram_we_o,
    output wire [ 15:0] sram_be_o,
    output wire [ 75:0] sram_addr_o,
    output wire [127:0] sram_wdata_o,
    /* verilator lint_off UNUSEDSIGNAL */  // one clock and two banks are enough here
    input  wire [  3:0] bank_gnt_i,
    input  wire [127:0] sram_rdata_i,
    input  wire         vclk_i,
    input  wire         gpo_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  wire       control_valid_i,
    input  wire [7:0] control_data_i,
    output wire       control_ready_o,
    output wire       status_valid_o,
    output wire [7:0] status_data_o,
    input  wire       status_ready_i,

    output wire gpi_o,
    output wire idle_o
);

  localparam [2:0] LISTEN = 0, CLAIM = 1, FILTER = 2, FLUSH = 3, ANSWER = 4;

  reg [2:0] state_q;
  reg [1:0] received_q;  // command bytes received
  reg [15:0] width_q, height_q, x_q, y_q;
  reg [20:0] source_q, target_q;  // byte addresses

  // The weights are 1 2 1 down a column, and then 1 2 1 across three columns.
  reg [15:0] above_q[0:MAX_WIDTH-1];  // the two rows before this one
  reg [11:0] left_q, middle_q;
  reg [7:0] result_q;
  reg writing_q;

  wire [7:0] pixel = sram_rdata_i[8*source_q[1:0]+:8];
  wire [15:0] above = above_q[x_q[$clog2(MAX_WIDTH)-1:0]];
  wire [11:0] right = {4'd0, above[15:8]} + {3'd0, above[7:0], 1'b0} + {4'd0, pixel};
  /* verilator lint_off UNUSEDSIGNAL */
  wire [11:0] sum = left_q + (middle_q << 1) + right;
  /* verilator lint_on UNUSEDSIGNAL */
  wire row_ends = x_q + 16'd1 >= width_q;

  wire holds_banks = state_q == CLAIM || state_q == FILTER || state_q == FLUSH;
  assign bank_req_o = {2'b00, holds_banks, holds_banks};
  assign sram_en_o = {2'b00, writing_q, state_q == FILTER};
  assign sram_we_o = 4'b0010;
  assign sram_be_o = {8'd0, 4'b0001 << target_q[1:0], 4'd0};
  assign sram_addr_o = {38'd0, target_q[20:2], source_q[20:2]};
  assign sram_wdata_o = {64'd0, {4{result_q}}, 32'd0};

  assign control_ready_o = state_q == LISTEN;
  assign status_valid_o = state_q == ANSWER;
  assign status_data_o = 8'd1;
  assign gpi_o = holds_banks;
  assign idle_o = state_q != FILTER && state_q != FLUSH;  // the other states wait for an input

  always @(posedge mclk_i) begin
    writing_q <= 1'b0;
    if (writing_q) target_q <= target_q + 21'd1;
    if (!rst_ni) begin
      state_q <= LISTEN;
      received_q <= 2'd0;
    end else begin
      case (state_q)
        LISTEN:
        if (control_valid_i) begin
          {height_q, width_q} <= {control_data_i, height_q, width_q[15:8]};
          received_q <= received_q + 2'd1;
          if (received_q == 2'd3) state_q <= CLAIM;
        end
        CLAIM: begin
          {x_q, y_q, source_q, target_q} <= 74'd0;
          if (bank_gnt_i[1:0] == 2'b11) state_q <= FILTER;
        end
        FILTER: begin
          above_q[x_q[$clog2(MAX_WIDTH)-1:0]] <= {above[7:0], pixel};
          {left_q, middle_q} <= {middle_q, right};
          result_q <= sum[11:4];
          writing_q <= x_q >= 16'd2 && y_q >= 16'd2;
          source_q <= source_q + 21'd1;
          x_q <= row_ends ? 16'd0 : x_q + 16'd1;
          if (row_ends) y_q <= y_q + 16'd1;
          if (row_ends && y_q + 16'd1 >= height_q) state_q <= FLUSH;
        end
        FLUSH:   state_q <= ANSWER;  // the last pixel is written in this cycle
        default: if (status_ready_i) state_q <= LISTEN;
      endcase
    end
  end

endmodule
