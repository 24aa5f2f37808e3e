// The bytes on the control and status ports, as in include/rc1000/shell_protocol.h. Those marked +
// carry an operand in their low four bits.

/* verilator lint_off UNUSEDPARAM */
localparam logic [7:0] Version = 8'd1;

localparam logic [7:0] Identify = 8'h01;
localparam logic [7:0] FifoDepth = 8'h02;
localparam logic [7:0] AccessCycles = 8'h03;
localparam logic [7:0] ReadTimers = 8'h04;
localparam logic [7:0] Reset = 8'h05;
localparam logic [7:0] LoadKey = 8'h10;  // + size
localparam logic [7:0] Arm = 8'h20;  // + lane
localparam logic [7:0] Start = 8'h30;  // + lanes

localparam logic [7:0] Done = 8'h80;  // + lanes
localparam logic [7:0] Error = 8'hE0;  // + one of these
localparam logic [3:0] Accepted = 4'd0, UnknownCommand = 4'd1, BadArgument = 4'd2;
localparam logic [3:0] LaneBusy = 4'd3, NoKey = 4'd4, NotArmed = 4'd5;
/* verilator lint_on UNUSEDPARAM */

function automatic logic [7:0] opcode_of(input logic [7:0] first);
  opcode_of = first[7:4] == 4'h0 ? first : {first[7:4], 4'h0};
endfunction
