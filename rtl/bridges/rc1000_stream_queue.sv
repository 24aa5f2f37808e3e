// Queues an output stream that has no TREADY. The design cannot be stalled, so its input streams
// are paused instead while the queue is filling. The rest of the queue is for beats in flight.
module rc1000_stream_queue #(
    parameter int Width = 8
) (
    input logic clk_i,
    input logic reset_i,

    input  logic             valid_i,
    output logic             ready_o,   // if it is low, the beat is lost
    input  logic [Width-1:0] beat_i,
    output logic             filling_o,

    output logic             valid_o,
    input  logic             ready_i,
    output logic [Width-1:0] beat_o
);

  logic [10:0] level;

  assign filling_o = level >= 32;

  shell_fifo #(
      .Width(Width),
      .AddrBits(10)
  ) u_fifo (
      .depth_i(11'd1024),
      .wclk_i(clk_i),
      .wclear_i(reset_i),
      .wvalid_i(valid_i),
      .wready_o(ready_o),
      .wdata_i(beat_i),
      .wlevel_o(level),
      .rclk_i(clk_i),
      .rclear_i(reset_i),
      .rvalid_o(valid_o),
      .rready_i(ready_i),
      .rdata_o(beat_o)
  );

endmodule
