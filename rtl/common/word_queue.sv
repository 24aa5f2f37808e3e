// A FIFO in one clock domain, whose oldest word is read without a cycle's delay.
// A full queue may be pushed at an edge at which it is popped.
module word_queue #(
    parameter int Width = 32,
    parameter int AddrBits = 3
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic             push_i,
    input  logic [Width-1:0] word_i,
    output logic             full_o,

    input  logic             pop_i,
    output logic [Width-1:0] word_o,
    output logic             empty_o
);

  logic [Width-1:0] words_q[2**AddrBits];
  logic [AddrBits:0] pushed_q, popped_q;  // one bit more than an address, to tell full from empty

  assign word_o  = words_q[popped_q[AddrBits-1:0]];
  assign empty_o = pushed_q == popped_q;
  assign full_o  = pushed_q == {!popped_q[AddrBits], popped_q[AddrBits-1:0]};

  always_ff @(posedge clk_i) begin
    if (push_i) words_q[pushed_q[AddrBits-1:0]] <= word_i;
  end

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      pushed_q <= '0;
      popped_q <= '0;
    end else begin
      if (push_i) pushed_q <= pushed_q + 1'b1;
      if (pop_i) popped_q <= popped_q + 1'b1;
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni && pop_i) assert (!empty_o) else $error("an empty queue is popped");
    if (rst_ni && push_i) assert (!full_o || pop_i) else $error("a full queue is pushed");
  end
`endif

endmodule
