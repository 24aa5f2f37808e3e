// The words of the AES-CTR module's three streams, as in <rc1000/ctr_module.h>:
//
//                 31:28     24         15:0
//   instruction   opcode    new key    a tag, which comes back in the output
//   header        type      last       bytes in the segment
//
/* verilator lint_off UNUSEDPARAM */  // no module needs them all
localparam logic [3:0] LoadKey = 4'hC, Decrypt = 4'hD, Encrypt = 4'hE;
localparam logic [3:0] IvType = 4'h1, PlaintextType = 4'h2, CiphertextType = 4'h3, KeyType = 4'h4;
localparam int FlagBit = 24;

localparam logic [2:0] NoError = 3'd0, BadInstruction = 3'd1, BadIvHeader = 3'd2, BadDataHeader = 3'd3;
localparam logic [2:0] RaggedSegment = 3'd4, NoKey = 3'd5, BadKey = 3'd6, CutShort = 3'd7;
/* verilator lint_on UNUSEDPARAM */
