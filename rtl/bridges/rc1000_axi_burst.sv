// Turns the bursts of an AXI address channel into one address for each beat. The first beat comes
// straight from the channel, so that consecutive bursts have no gap.
module rc1000_axi_burst #(
    parameter int Bytes  = 4,
    parameter int IdBits = 1
) (
    input logic clk_i,
    input logic reset_i,
    input logic early_i,  // accept an address even if its first beat cannot be used yet

    input  logic              valid_i,
    output logic              ready_o,
    input  logic [      23:0] addr_i,
    input  logic [       7:0] len_i,
    input  logic [       2:0] size_i,
    input  logic [       1:0] burst_i,
    input  logic [IdBits-1:0] id_i,

    output logic              beat_valid_o,
    input  logic              beat_ready_i,
    output logic [      23:0] beat_address_o,
    output logic [ Bytes-1:0] beat_lanes_o,    // the byte lanes that the address and size select
    output logic              beat_last_o,
    output logic [IdBits-1:0] beat_id_o
);

  localparam logic [1:0] Fixed = 2'b00, Wrap = 2'b10;

  logic busy_q;
  logic [23:0] address_q, varying_q, varying, step, next;  // varying: the bits that may change
  logic [7:0] left_q, left;
  logic [2:0] size_q, size;
  logic [IdBits-1:0] id_q;

  always_comb begin
    if (busy_q) begin
      {beat_address_o, left, size} = {address_q, left_q, size_q};
      {beat_id_o, varying} = {id_q, varying_q};
    end else begin
      {beat_address_o, left, size} = {addr_i, len_i, size_i};
      beat_id_o = id_i;
      varying = burst_i == Fixed ? '0 : burst_i == Wrap ? 24'(len_i) << size_i : '1;
    end
  end

  assign step = 24'd1 << size;
  assign next = (beat_address_o & ~varying) | ((beat_address_o + step) & ~(step - 1) & varying);
  assign beat_valid_o = busy_q || valid_i;
  assign beat_last_o = left == 0;
  assign beat_lanes_o = ~({Bytes{1'b1}} << step) << (beat_address_o & ~(step - 1) & 24'(Bytes - 1));
  assign ready_o = !busy_q && (early_i || beat_ready_i);

  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      busy_q <= 1'b0;
    end else if (beat_valid_o && (beat_ready_i || ready_o)) begin
      busy_q <= !(beat_ready_i && beat_last_o);
      address_q <= beat_ready_i ? next : beat_address_o;
      left_q <= left - 8'(beat_ready_i);
      {size_q, id_q, varying_q} <= {size, beat_id_o, varying};
    end
  end

endmodule
