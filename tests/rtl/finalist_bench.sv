// Runs a finalist's datapath in Icarus, from an unknown state. It takes a 128-bit key whose unused
// half is unknown too, and prints the encryption of the first counter.
module finalist_bench #(
    parameter logic [127:0] Key   = '0,
    parameter logic [127:0] Block = '0
);

  logic clk = 1'b0, key_ready, in_ready, out_valid, idle;
  logic [127:0] out_data;
  int cycle = 0;

  initial forever #5 clk = !clk;

  finalist_datapath u_datapath (
      .clk_i         (clk),
      .rst_ni        (cycle > 0),
      .key_valid_i   (cycle == 1),
      .key_ready_o   (key_ready),
      .key_size_i    (2'd0),
      .key_i         ({Key, 128'bx}),
      .counter_load_i(cycle == 1),
      .counter_i     (Block),
      .in_valid_i    (cycle > 1),
      .in_ready_o    (in_ready),
      .in_data_i     (128'b0),
      .out_valid_o   (out_valid),
      .out_ready_i   (cycle > 0),
      .out_data_o    (out_data),
      .idle_o        (idle)
  );

  always @(posedge clk) begin
    cycle <= cycle + 1;
    if (cycle == 1 && {key_ready, in_ready, out_valid, idle} !== 4'b1001) $fatal(1, "the datapath was not reset");
    if (cycle > 1 && out_valid !== 1'b0 || cycle > 200) begin
      $display("%h", out_data);
      $finish;
    end
  end

endmodule
