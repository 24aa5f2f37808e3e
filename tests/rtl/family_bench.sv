// Runs one core of the AES family in Icarus, from an unknown state, with an input block always
// available. It prints the latency and the cycles that `Blocks` blocks take, or an error.
module family_bench #(
    parameter int Unrolling = 1,
    parameter int Pipelining = 0,
    parameter bit BlockRam = 0,
    parameter bit OutputRegister = 0,
    parameter int Blocks = 1
);

  // FIPS 197, appendices C.1 and B. The two blocks alternate, each with its key.
  localparam logic [255:0] Keys = {
    128'h2b7e151628aed2a6abf7158809cf4f3c, 128'h000102030405060708090a0b0c0d0e0f
  };
  localparam logic [255:0] Plaintexts = {
    128'h3243f6a8885a308d313198a2e0370734, 128'h00112233445566778899aabbccddeeff
  };
  localparam logic [255:0] Ciphertexts = {
    128'h3925841d02dc09fbdc118597196a0b32, 128'h69c4e0d86a7b0430d8cdb78070b4c55a
  };

  logic clk = 1'b0, in_ready, out_valid, idle, running;
  logic [127:0] out_block;
  int cycle = -1, taken = 0, given = 0, latency = 0;

  assign running = cycle >= 0;
  initial forever #5 clk = !clk;

  aes_family_core #(Unrolling, Pipelining, BlockRam, OutputRegister) u_core (
      .clk_i      (clk),
      .rst_ni     (running),
      .in_valid_i (running && taken <= Blocks),
      .in_ready_o (in_ready),
      .in_block_i (Plaintexts[128*taken[0]+:128]),
      .in_key_i   (Keys[128*taken[0]+:128]),
      .out_valid_o(out_valid),
      .out_ready_i(1'b1),
      .out_block_o(out_block),
      .idle_o     (idle)
  );

  always @(posedge clk) begin
    cycle <= cycle + 1;
    if (running && in_ready) taken <= taken + 1;
    if (running && out_valid) begin
      if (out_block !== Ciphertexts[128*given[0]+:128]) $fatal(1, "block %0d is %h", given, out_block);
      if (given == 0) latency <= cycle;
      given <= given + 1;
      if (given == Blocks) begin
        $display("%0d %0d", latency, cycle - latency);
        $finish;
      end
    end
    if (cycle > 1000 || cycle == 0 && idle !== 1'b1) $fatal(1, "the core is stuck, or was not reset");
  end

endmodule
