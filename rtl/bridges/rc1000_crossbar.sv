// Connects the memory ports to the four banks, in the memory clock domain. Ports that use different
// banks work in parallel. An access with no enabled byte uses no bank.
//
// A bank is requested when a port needs it. It is released when the host requests it, or after
// a period of 256 steps without an access.
module rc1000_crossbar #(
    parameter int Ports = 1
) (
    input logic       clk_i,
    input logic       reset_i,
    input logic [1:0] wait_states_i,  // further cycles that the SRAM needs for each access

    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [64*Ports-1:0] accesses_i,  // each is 59 bits, as in rc1000_memory_pins.svh
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [   Ports-1:0] taken_o,
    output logic                step_o,

    input  logic [  3:0] host_req_i,
    output logic [  3:0] bank_req_o,
    input  logic [  3:0] bank_gnt_i,
    output logic [  3:0] sram_en_o,
    output logic [  3:0] sram_we_o,
    output logic [ 15:0] sram_be_o,
    output logic [ 75:0] sram_addr_o,
    output logic [127:0] sram_wdata_o
);

  logic [1:0] waits_q;
  logic [3:0] held_q, usable_q, wanted, used, granted;
  logic [3:0] recent_q;  // the banks that have been used in this period
  logic [7:0] period_q;
  // Ports that lost an arbitration. Each is served before any other port is served again.
  logic [Ports-1:0] overdue_q, lost;
  logic [Ports-1:0] valid, uses_bank;
  logic [2*Ports-1:0] banks;

  for (genvar port = 0; port < Ports; port++) begin : g_port
    assign valid[port] = accesses_i[64*port+58];
    assign uses_bank[port] = accesses_i[64*port+53+:4] != 0;
    assign banks[2*port+:2] = accesses_i[64*port+51+:2];
  end

  assign step_o = waits_q == 0;
  assign granted = ~held_q & bank_req_o & bank_gnt_i;

  always_comb begin
    {taken_o, lost, wanted, used} = '0;
    for (int pass = 0; pass < 2; pass++) begin
      for (int port = 0; port < Ports; port++) begin
        if (step_o && valid[port] && overdue_q[port] == (pass == 0)) begin
          taken_o[port] = !uses_bank[port];
          if (uses_bank[port]) begin
            wanted[banks[2*port+:2]] = 1'b1;
            lost[port] = used[banks[2*port+:2]];
            taken_o[port] = usable_q[banks[2*port+:2]] && !lost[port];
            if (taken_o[port]) used[banks[2*port+:2]] = 1'b1;
          end
        end
      end
    end
  end

  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      {waits_q, held_q, usable_q, overdue_q, period_q, recent_q, bank_req_o, sram_en_o} <= '0;
    end else if (!step_o) begin
      waits_q <= waits_q - 1'b1;
    end else if (valid != 0 || bank_req_o != 0) begin
      waits_q   <= used != 0 ? wait_states_i : 2'd0;
      overdue_q <= (overdue_q & lost) != 0 ? overdue_q & lost : lost;
      sram_en_o <= used;
      for (int port = 0; port < Ports; port++) begin
        if (taken_o[port] && uses_bank[port]) begin
          sram_we_o[banks[2*port+:2]] <= accesses_i[64*port+57];
          sram_be_o[4*banks[2*port+:2]+:4] <= accesses_i[64*port+53+:4];
          sram_addr_o[19*banks[2*port+:2]+:19] <= accesses_i[64*port+32+:19];
          sram_wdata_o[32*banks[2*port+:2]+:32] <= accesses_i[64*port+:32];
        end
      end
      period_q <= period_q + 1'b1;
      recent_q <= (period_q == 0 ? 4'd0 : recent_q) | wanted;
      // A bank stops being usable one step before its release, so that its last access completes.
      held_q <= usable_q | granted;
      usable_q <= granted | usable_q & ~host_req_i & (period_q == 0 ? recent_q | wanted : 4'hF);
      bank_req_o <= usable_q | ~held_q & (bank_req_o | wanted);
    end
  end

endmodule
