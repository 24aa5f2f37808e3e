// The bridge's own registers (models/board/bridge.rdl): the interrupt, and control of the streams.
// rdata_o is valid in the cycle after start_i, and is zero for any other address.
module rc1000_registers #(
    parameter int Streams = 1,
    parameter int DirectoryBytes = 0
) (
    input logic clk_i,
    input logic reset_i,

    input  logic        start_i,
    input  logic        write_i,
    input  logic [31:0] address_i,
    /* verilator lint_off UNUSEDSIGNAL */
    input  logic [31:0] wdata_i,
    /* verilator lint_on UNUSEDSIGNAL */
    output logic [31:0] rdata_o,

    input  logic design_pending_i,
    output logic design_clear_o,
    output logic irq_o,

    output logic [          20:0] stream_word_o,
    output logic [   Streams-1:0] stream_start_o,
    output logic [   Streams-1:0] stream_stop_o,
    input  logic [   Streams-1:0] stream_done_i,
    input  logic [32*Streams-1:0] stream_results_i,
    input  logic                  stream_offered_i,   // some stream is valid, and none is blocked
    input  logic                  stream_transfer_i
);

  localparam logic [31:0] DirectorySize = 'h00, IrqEnable = 'h04, IrqStatus = 'h08;
  localparam logic [31:0] StreamsDone = 'h0C, StreamSelect = 'h10, StreamAddress = 'h14;
  localparam logic [31:0] StreamStart = 'h18, StreamStop = 'h1C, StreamResult = 'h20;
  localparam logic [31:0] StreamCycles = 'h24;

  logic writes;
  logic [1:0] enable_q, status;
  logic [Streams-1:0] done_q, selected;
  logic [3:0] select_q;
  logic [31:0] cycles_q;
  logic [20:0] stalled_q;  // stops cycles_q at its top bit, so that a hung design becomes idle

  assign writes = start_i && write_i;
  assign status = {done_q != 0, design_pending_i};
  assign irq_o = (status & enable_q) != 0;
  assign design_clear_o = writes && address_i == IrqStatus && wdata_i[0];
  assign selected = Streams'(1) << select_q;
  assign stream_start_o = writes && address_i == StreamStart ? selected : '0;
  assign stream_stop_o = writes && address_i == StreamStop ? selected : '0;

  always_ff @(posedge clk_i) begin
    if (reset_i) begin
      {enable_q, done_q, select_q, stream_word_o} <= '0;
      {cycles_q, stalled_q} <= '0;
    end else begin
      done_q <= done_q & ~(writes && address_i == StreamsDone ? wdata_i[Streams-1:0] : '0) |
          stream_done_i;
      if (stream_offered_i && (stream_transfer_i || !stalled_q[20])) begin
        cycles_q  <= cycles_q + 1'b1;
        stalled_q <= stream_transfer_i ? '0 : stalled_q + 1'b1;
      end
      if (writes) begin
        if (address_i == IrqEnable) enable_q <= wdata_i[1:0];
        if (address_i == StreamSelect) select_q <= wdata_i[3:0];
        if (address_i == StreamAddress) stream_word_o <= wdata_i[22:2];
      end
    end

    if (start_i) begin
      case (address_i)
        DirectorySize: rdata_o <= DirectoryBytes;
        IrqEnable: rdata_o <= 32'(enable_q);
        IrqStatus: rdata_o <= 32'(status);
        StreamsDone: rdata_o <= 32'(done_q);
        StreamSelect: rdata_o <= 32'(select_q);
        StreamAddress: rdata_o <= 32'({stream_word_o, 2'b00});
        StreamResult: rdata_o <= 32'(stream_results_i >> 32 * select_q);
        StreamCycles: rdata_o <= cycles_q;
        default: rdata_o <= '0;
      endcase
    end
  end

endmodule
