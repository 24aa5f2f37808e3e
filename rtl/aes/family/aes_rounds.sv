// A chain of Unrolling AES rounds. With Pipelining of 1 to 3, each round has that many registers.
// With 0, only the first round has a register. A block passes through the chain 10 / Unrolling
// times.
module aes_rounds #(
    parameter int Unrolling  = 1,
    parameter int Pipelining = 0,
    parameter bit BlockRam   = 0
) (
    input logic clk_i,
    input logic enable_i,

    // The next edge loads block_o again if again_i is high, and otherwise a new block and its key.
    input logic         again_i,
    input logic [127:0] block_i,
    input logic [127:0] key_i,

    output logic [127:0] block_o,
    output logic         finished_o  // block_o has completed its tenth round
);

  localparam logic [7:0] FirstRcon = 8'h01, RconAfterLast = 8'h6c;
  localparam int Last = Unrolling - 1;
  localparam bit Loops = Unrolling != 10;

  for (genvar r = 0; r < Unrolling; r++) begin : g_round
    logic [127:0] state_in, key_in, state, key;
    logic [7:0] rcon_in, rcon;

    aes_round #(
        .Registers(Pipelining == 0 && r == 0 ? 1 : Pipelining),
        .BlockRam (BlockRam),
        .MayBeLast(r == Last)
    ) u_round (
        .clk_i,
        .enable_i,
        .state_i(state_in),
        .key_i  (key_in),
        .rcon_i (rcon_in),
        .state_o(state),
        .key_o  (key),
        .rcon_o (rcon)
    );

    if (r > 0) begin : g_follows
      assign state_in = g_round[r-1].state;
      assign key_in   = g_round[r-1].key;
      assign rcon_in  = g_round[r-1].rcon;
    end
  end

  assign g_round[0].state_in = Loops && again_i ? g_round[Last].state : block_i ^ key_i;
  assign g_round[0].key_in = Loops && again_i ? g_round[Last].key : key_i;
  assign g_round[0].rcon_in = Loops && again_i ? g_round[Last].rcon : FirstRcon;

  assign block_o = g_round[Last].state;
  assign finished_o = !Loops || g_round[Last].rcon == RconAfterLast;

endmodule
