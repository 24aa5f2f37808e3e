// Checks the DLL and the block RAM against their documented behaviour, and prints "passed".
module primitives_bench #(
    parameter real Divide = 2.5,
    parameter bit Cascade = 0
);

  logic clk, reset, enable, write, clear;
  logic [9:0] address;
  wire clk0, clk90, clk180, clk270, clk2x, divided, locked;
  wire [3:0] nibble;
  wire [15:0] word;
  int cycles = 0, doubled = 0, divisions = 0, at90, at180, at270, at_doubled, at_divided;

  CLKDLL #(Divide) u_dll (clk0, clk180, clk270, clk2x, clk90, divided, locked, clk0, clk, reset);
  if (Cascade) begin : g_cascade
    wire [3:0] unused;
    CLKDLLHF u_dll (unused[0], unused[1], unused[2], unused[3], 1'b0, clk2x, 1'b0);
  end

  // INIT_01 is unsized, so that Verilator's lint checks that it is extended to 256 bits.
  RAMB4_S4_S16 #(.INIT_01('h4321_0000), .INIT_0F({16'hcafe, 240'h0})) u_ram (
      .CLKA(clk), .ENA(enable), .WEA(write), .RSTA(clear), .ADDRA(address), .DIA(4'h9),
      .DOA(nibble), .CLKB(clk), .ENB(1'b1), .WEB(1'b0), .RSTB(1'b0), .ADDRB(address[9:2]),
      .DIB(16'h0), .DOB(word));

  always @(posedge clk0) cycles <= cycles + 1;
  always @(posedge clk90) at90 <= cycles;
  always @(posedge clk180) at180 <= at90;
  always @(posedge clk270) at270 <= at180;
  always @(posedge clk2x) {doubled, at_doubled} <= {doubled + 32'd1, cycles};
  always @(posedge divided) {divisions, at_divided} <= {divisions + 32'd1, cycles};

  task automatic check(input logic holds, input string what);
    if (holds !== 1'b1) $fatal(1, "cycle %0d: %s", cycles, what);
  endtask

  task automatic cycle;
    #1 clk = 1'b1;
    #1 check(at_doubled == cycles - 1, "CLK2X rises with CLK0");
    clk = 1'b0;
    #1 check(at270 == cycles, "CLK0, CLK90, CLK180 and CLK270 rise in this order");
    check(doubled == 2 * cycles, "CLK2X rises twice in a period");
  endtask

  initial begin
    {clk, reset, enable, write, clear} = 5'b00100;
    address = 10'd69;  // bits 279 to 276, in word 17
    #1 check(nibble == 0 && word == 0 && !locked, "outputs are low at power-up");
    cycle();
    check(at_divided == 0, "CLKDV rises with CLK0");
    check(nibble == 4'h2 && word == 16'h4321, "INIT_01 starts at bit 256");
    {enable, write} = 2'b01;
    cycle();
    cycle();
    check(nibble == 4'h2 && word == 16'h4321, "a write needs EN");
    enable = 1'b1;
    cycle();
    check(nibble == 4'h9, "a write appears at its own port");
    cycle();
    check(word == 16'h4391, "the other port reads the written bits");
    {clear, address} = {1'b1, 10'd1023};
    cycle();
    cycle();
    check(nibble == 0 && word == 16'h9afe, "RST clears the output and allows the write");
    while (cycles < 240) cycle();
    check(divisions == $rtoi(240 / Divide), "CLKDV divides by CLKDV_DIVIDE");
    check(locked, "the DLL locks");
    reset = 1'b1;
    #1 check(!locked, "RST clears LOCKED");
    $display("passed");
    $finish;
  end

endmodule
