// An AES-128 encryption core: a circular pipeline (ring) of Unrolling rounds. Each pipeline
// register can contain a different block.
//
// The core accepts a block whenever the ring's first register is free, including when a block
// leaves. The average interval between blocks is 10 / Unrolling cycles. The latency is the interval
// times the number of ring registers, plus one with OutputRegister. The ring stalls while a result
// waits to be accepted.
(* keep_hierarchy *)
module aes_family_core #(
    parameter int Unrolling = 1,
    parameter int Pipelining = 0,
    parameter bit BlockRam = 0,
    parameter bit OutputRegister = 0
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] in_block_i,
    input  logic [127:0] in_key_i,

    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_block_o,

    output logic idle_o  // no state changes until the next handshake
);

  localparam int Stages = Pipelining == 0 ? 1 : Unrolling * Pipelining;

  logic [Stages-1:0] occupied_q;
  logic [127:0] result;
  logic finished, again, result_valid, result_ready, moves, enters;

  assign again = occupied_q[Stages-1] && !finished;
  assign result_valid = occupied_q[Stages-1] && finished;
  assign moves = !result_valid || result_ready;
  assign enters = again || in_valid_i;
  assign in_ready_o = moves && !again;
  assign idle_o = occupied_q == '0 || result_valid && out_valid_o;

  aes_rounds #(.Unrolling(Unrolling), .Pipelining(Pipelining), .BlockRam(BlockRam)) u_rounds (
      .clk_i,
      .enable_i  (moves && (enters || occupied_q != '0)),
      .again_i   (again),
      .block_i   (in_block_i),
      .key_i     (in_key_i),
      .block_o   (result),
      .finished_o(finished)
  );

  always_ff @(posedge clk_i) begin
    if (!rst_ni) occupied_q <= '0;
    else if (moves) occupied_q <= Stages'({occupied_q, enters});
  end

  if (OutputRegister) begin : g_output_register
    assign result_ready = !out_valid_o || out_ready_i;

    always_ff @(posedge clk_i) begin
      if (!rst_ni) out_valid_o <= 1'b0;
      else if (result_ready) out_valid_o <= result_valid;
      if (result_valid && result_ready) out_block_o <= result;
    end
  end else begin : g_direct
    assign result_ready = out_ready_i;
    assign out_valid_o  = result_valid;
    assign out_block_o  = result;
  end

endmodule
