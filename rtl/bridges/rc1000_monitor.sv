// Reports the activity of one channel of a bus to the simulator, which checks and records it
// (models/fpga/buses). An edge is reported if valid rises or drops, if the payload changes during a
// stall, or if there is a transfer. Synthesis leaves this module out.
`ifndef SYNTHESIS
module rc1000_monitor #(
    parameter int Channel = 0,
    parameter int Words = 1  // of 64 bits
) (
    input logic                clk_i,
    input logic                enable_i,
    input logic                valid_i,
    input logic                ready_i,
    input logic [64*Words-1:0] payload_i
);

  import "DPI-C" function void rc1000_bus_payload(input longint word);
  import "DPI-C" function void rc1000_bus_event(input int channel, input bit valid, input bit ready);

  logic stalled_q;
  logic [64*Words-1:0] payload_q;

  always @(posedge clk_i) begin
    stalled_q <= enable_i && valid_i && !ready_i;
    if (enable_i && (valid_i || stalled_q)) begin
      if (ready_i || valid_i != stalled_q || payload_i != payload_q) begin
        for (int word = 0; word < Words; word++) rc1000_bus_payload(payload_i[64*word+:64]);
        rc1000_bus_event(Channel, valid_i, ready_i);
        payload_q <= payload_i;
      end
    end
  end

endmodule
`endif
