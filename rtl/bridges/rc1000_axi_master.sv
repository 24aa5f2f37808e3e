// The handshakes of one single-beat access to a design's AXI4 or AXI4-Lite slave.
module rc1000_axi_master #(
    parameter logic [31:0] Salt = 0
) (
    input logic        clk_i,
    input logic        reset_i,
    input logic [47:0] stalls_i,

    input  logic start_i,
    input  logic write_i,
    output logic finish_o,

    output logic awvalid_o,
    input  logic awready_i,
    output logic wvalid_o,
    input  logic wready_i,
    input  logic bvalid_i,
    output logic bready_o,
    output logic arvalid_o,
    input  logic arready_i,
    input  logic rvalid_i,
    output logic rready_o
);

  // One bit for each channel, in the order R, AR, B, W, AW.
  localparam logic [4:0] WriteChannels = 5'b00111;
  localparam logic [4:0] Responses = 5'b10100;

  logic [4:0] pending_q, ours, theirs, transfers;

  assign theirs = {rvalid_i, arready_i, bvalid_i, wready_i, awready_i};
  assign {rready_o, arvalid_o, bready_o, wvalid_o, awvalid_o} = ours;
  assign finish_o = (transfers & Responses) != 0;

  for (genvar n = 0; n < 5; n++) begin : g_channel
    logic accepted, passed;
    rc1000_stall #(
        .Salt(Salt + n)
    ) u_stall (
        .*,
        .hold_i (1'b0),
        .valid_i(pending_q[n] && (!Responses[n] || theirs[n])),
        .ready_o(accepted),
        .valid_o(passed),
        .ready_i(Responses[n] || theirs[n])
    );
    assign ours[n] = Responses[n] ? pending_q[n] && accepted : passed;
    assign transfers[n] = ours[n] && theirs[n];
  end

  always_ff @(posedge clk_i) begin
    if (reset_i) pending_q <= '0;
    else if (start_i) pending_q <= write_i ? WriteChannels : ~WriteChannels;
    else pending_q <= pending_q & ~transfers;
  end

endmodule
