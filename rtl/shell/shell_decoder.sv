// Part of the shell, the logic around a datapath. Validates a complete command from the host, and
// either rejects or executes it. docs/programming.md gives the rules.
module shell_decoder #(
    parameter int Lanes = 4,
    parameter int KeySizes = 7
) (
    input logic clk_i,
    input logic clear_i,

    input logic        complete_i,
    input logic [ 7:0] command_i,
    input logic [ 7:0] setting_i,  // the command's first argument byte
    input logic [23:0] blocks_i,   // the block count of an Arm command

    input logic [3:0] armed_i,
    input logic [3:0] started_i,

    // These outputs are valid in the cycle in which complete_i is high.
    output logic [3:0] rejection_o,
    output logic       reset_o,
    output logic       load_key_o,
    output logic [3:0] arm_o,
    output logic [3:0] start_o,

    output logic [6:0] fifo_depth_o,
    output logic [4:0] access_cycles_o
);

  `include "shell_protocol.svh"

  localparam logic [23:0] BankBlocks = 24'h02_0000;
  localparam logic [15:0] Sizes = 16'(KeySizes);

  logic has_key_q;
  logic [3:0] operand;
  logic [7:0] accepted;  // the opcode, or 0

  assign operand = command_i[3:0];

  always_comb begin
    rejection_o = Accepted;
    if (complete_i) begin
      case (opcode_of(command_i))
        Identify, ReadTimers, Reset: rejection_o = Accepted;
        FifoDepth: begin
          if (setting_i < 8'd2 || setting_i > 8'd64) rejection_o = BadArgument;
          else if ((setting_i & (setting_i - 8'd1)) != '0) rejection_o = BadArgument;
          else if (started_i != '0) rejection_o = LaneBusy;
        end
        AccessCycles: begin
          if (setting_i < 8'd1 || setting_i > 8'd16) rejection_o = BadArgument;
          else if (started_i != '0) rejection_o = LaneBusy;
        end
        LoadKey: begin
          if (!Sizes[operand]) rejection_o = BadArgument;
          else if (started_i != '0) rejection_o = LaneBusy;
        end
        Arm: begin
          if (operand >= 4'(Lanes)) rejection_o = BadArgument;
          else if (blocks_i == '0 || blocks_i > BankBlocks) rejection_o = BadArgument;
          else if ((started_i & (4'd1 << operand)) != '0) rejection_o = LaneBusy;
        end
        Start: begin
          if (operand == '0 || operand >> Lanes != '0) rejection_o = BadArgument;
          else if ((operand & started_i) != '0) rejection_o = LaneBusy;
          else if (!has_key_q && Sizes != '0) rejection_o = NoKey;
          else if ((operand & ~armed_i) != '0) rejection_o = NotArmed;
        end
        default: rejection_o = UnknownCommand;
      endcase
    end
  end

  assign accepted = complete_i && rejection_o == Accepted ? opcode_of(command_i) : '0;
  assign reset_o = accepted == Reset;
  assign load_key_o = accepted == LoadKey;
  assign arm_o = accepted == Arm ? 4'd1 << operand : '0;
  assign start_o = accepted == Start ? operand : '0;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      fifo_depth_o <= 7'd4;
      access_cycles_o <= 5'd1;
      has_key_q <= 1'b0;
    end else begin
      if (accepted == FifoDepth) fifo_depth_o <= setting_i[6:0];
      if (accepted == AccessCycles) access_cycles_o <= setting_i[4:0];
      if (load_key_o) has_key_q <= 1'b1;
    end
  end

endmodule
