// A one-lane datapath that exercises what differs between versions of Verilator: scheduling
// regions, random numbers and messages. A block's first byte selects what the output block
// contains.
module scheduling #(
    parameter bit FallingEdge = 0,  // with logic on the falling edge of the clock
    parameter bit Sampled = 0  // with sampled values, which have a scheduling region of their own
) (
    input logic clk_i,
    input logic rst_ni,

    /* verilator lint_off UNUSEDSIGNAL */
    input logic         key_valid_i,
    input logic [  1:0] key_size_i,
    input logic [255:0] key_i,
    input logic         counter_load_i,
    input logic [127:0] counter_i,
    /* verilator lint_on UNUSEDSIGNAL */

    output logic         key_ready_o,
    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] in_data_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_data_o,
    output logic         idle_o
);

  localparam logic [7:0] Edges = 1, Urandom = 2, Range = 3, Seeded = 4, Fatal = 5;
  localparam logic [7:0] Cycles = 10;

  logic [7:0] rises_q, falls_q, past_rises;
  logic [119:0] rest;
  logic busy_q;
  /* verilator lint_off UNUSEDSIGNAL */
  int seed = 7;
  /* verilator lint_on UNUSEDSIGNAL */

  assign rest = in_data_i[119:0];
  assign key_ready_o = 1'b1;
  assign in_ready_o = !busy_q;
  assign out_valid_o = busy_q && rises_q == Cycles;
  assign idle_o = !busy_q;

  if (FallingEdge) begin : g_falls
    always_ff @(negedge clk_i) falls_q <= rises_q + 8'd100;
  end else begin : g_no_falls
    assign falls_q = '0;
  end

  if (Sampled) begin : g_sampled
    always_ff @(posedge clk_i) past_rises <= $past(rises_q);
    assert property (@(posedge clk_i) disable iff (!rst_ni) in_valid_i && in_ready_o |=> busy_q);
  end else begin : g_not_sampled
    assign past_rises = '0;
  end

  logic counts_edges_q, jump_q;

  // With ASYNCHRONOUS, a jump of the count takes no cycle. The design then has one sensitivity list,
  // with two edges in it.
`ifdef ASYNCHRONOUS
  always_ff @(posedge clk_i or posedge jump_q) begin
`else
  always_ff @(posedge clk_i) begin
`endif
    if (jump_q) begin
      jump_q <= 1'b0;
      rises_q <= 8'd6;
    end else if (!rst_ni) begin
      busy_q <= 1'b0;
    end else if (!busy_q) begin
      busy_q <= in_valid_i;
      rises_q <= '0;
      counts_edges_q <= in_data_i[127:120] == Edges;
      if (in_valid_i) begin
        case (in_data_i[127:120])
          Urandom: out_data_o <= 128'($urandom);
          Range: out_data_o <= 128'($urandom_range(20, 10));
          Seeded: out_data_o <= 128'($unsigned($random(seed)));
          Fatal: $fatal(1, "block %0d is rejected", rest);
          default: out_data_o <= ~in_data_i;
        endcase
      end
    end else if (!out_valid_o) begin
      rises_q <= rises_q + 8'd1;
      jump_q <= rises_q == 8'd2;
      if (counts_edges_q) out_data_o <= 128'({rises_q, falls_q, past_rises});
    end else begin
      busy_q <= !out_ready_i;
    end
  end

endmodule
