// A board design for tests. Each control byte selects a behaviour, legal or illegal, and the result
// is returned as a status byte. tests/support/faulty.h names the control bytes.
module faulty (
    input logic mclk_i,
    input logic vclk_i,
    input logic rst_ni,

    output logic [  3:0] bank_req_o,
    output logic [  3:0] sram_en_o,
    output logic [  3:0] sram_we_o,
    output logic [ 15:0] sram_be_o,
    output logic [ 75:0] sram_addr_o,
    output logic [127:0] sram_wdata_o,
    input  logic [  3:0] bank_gnt_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [127:0] sram_rdata_i,
    /* verilator lint_on UNUSEDSIGNAL */

    input  logic       control_valid_i,
    input  logic [7:0] control_data_i,
    output logic       control_ready_o,
    output logic       status_valid_o,
    output logic [7:0] status_data_o,
    input  logic       status_ready_i,

    input  logic gpo_i,
    output logic gpi_o,
    output logic idle_o
);

  localparam logic [7:0] Nothing = 0, CountRises = 1, CountFalls = 2, CountReset = 3, LookUp = 4;
  localparam logic [7:0] ReadUngranted = 5, WriteUngranted = 6, Print = 7;
  localparam logic [7:0] Finish = 8, Fatal = 9, Assert = 10, FatalOnVclk = 11;
  localparam logic [7:0] Spin = 12, FeignIdle = 13, ShowRing = 14, Roll = 15;

  logic [7:0] task_q, cycle_q, rises_q, falls_q;
  logic [7:0] reset_mclks_q = '0, reset_vclks_q = '0;
  logic looks_up, counting;

  // Word 0 of bank 0 gives an address in bank 1, and that word goes to the middle two bytes of word
  // 1 of bank 3, all in one cycle.
  assign looks_up = task_q == LookUp && bank_gnt_i == bank_req_o;
  assign bank_req_o = task_q == LookUp ? 4'b1011 : '0;
  assign sram_en_o = looks_up ? 4'b1011 : {1'b0, task_q == ReadUngranted || task_q == WriteUngranted, 2'b0};
  assign sram_we_o = {1'b1, task_q == WriteUngranted, 2'b0};
  assign sram_be_o = 16'h6F00;
  assign sram_addr_o = {19'd1, 19'h123, sram_rdata_i[18:0], 19'd0};
  assign sram_wdata_o = {sram_rdata_i[63:32], 96'd0};

  assign control_ready_o = task_q == Nothing && !status_valid_o;
  assign gpi_o = !gpo_i;
  assign idle_o = task_q == Nothing || task_q == FeignIdle;
  assign counting = task_q == CountRises || task_q == CountFalls;

  always_ff @(posedge vclk_i) begin
    rises_q <= counting ? rises_q + 8'd1 : '0;
    if (!rst_ni) reset_vclks_q <= reset_vclks_q + {7'd0, ~&reset_vclks_q};
    if (rst_ni && task_q == FatalOnVclk) $fatal(1, "between two memory clocks");
  end

  always_ff @(negedge vclk_i) falls_q <= counting ? falls_q + 8'd1 : '0;

  // A one-hot ring with an asynchronous reset, whose clock is stopped during the reset.
  logic [1:0] ring_q;
  logic [7:0] ring_code;
  logic ring_clock;

  assign ring_clock = task_q == Spin;
  /* verilator lint_off SYNCASYNCNET */
  always_ff @(posedge ring_clock or negedge rst_ni) ring_q <= !rst_ni ? 2'b01 : {ring_q[0], ring_q[1]};
  /* verilator lint_on SYNCASYNCNET */

  always_comb begin
    unique case (1'b1)
      ring_q[0]: ring_code = 8'hA5;
      ring_q[1]: ring_code = 8'h5A;
    endcase
  end

  task automatic answer(input logic [7:0] data);
    status_valid_o <= 1'b1;
    status_data_o <= data;
    task_q <= Nothing;
  endtask

  always_ff @(posedge mclk_i) begin
    if (status_ready_i) status_valid_o <= 1'b0;
    cycle_q <= task_q == Nothing ? 8'd1 : cycle_q + 8'd1;
    if (!rst_ni) begin
      task_q <= Nothing;
      status_valid_o <= 1'b0;
      reset_mclks_q <= reset_mclks_q + {7'd0, ~&reset_mclks_q};
    end else begin
      case (task_q)
        Nothing: if (control_valid_i && control_ready_o) task_q <= control_data_i;
        CountRises: if (cycle_q == 8'd100) answer(rises_q);
        CountFalls: if (cycle_q == 8'd100) answer(falls_q);
        CountReset: answer(reset_mclks_q < reset_vclks_q ? reset_mclks_q : reset_vclks_q);
        LookUp: if (looks_up) answer(sram_rdata_i[39:32]);
        ReadUngranted, WriteUngranted: if (cycle_q == 8'd10) answer(sram_rdata_i[71:64]);
        Print: begin
          $display("it is %0t", $realtime);
          answer('0);
        end
        Finish: $finish;
        Fatal: $fatal(1, "the host requested a fatal error");
        Assert: assert (cycle_q == '0);
        FeignIdle: if (cycle_q == 8'd200) answer('0);
        ShowRing: answer(ring_code);
        Roll: answer(8'($urandom));
        default: ;
      endcase
    end
  end

endmodule
