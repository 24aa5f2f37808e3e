// A datapath that uses the language features that need run-time support from the simulator. A
// block's first byte selects a feature, and its last byte is the argument. The output block has the
// result in its last byte.
module language #(
    parameter string RomFile = "language.hex"
) (
    input logic clk_i,
    input logic rst_ni,

    /* verilator lint_off UNUSEDSIGNAL */
    input  logic         key_valid_i,
    output logic         key_ready_o,
    input  logic [  1:0] key_size_i,
    input  logic [255:0] key_i,
    input  logic         counter_load_i,
    input  logic [127:0] counter_i,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] in_data_i,
    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_data_o,
    output logic         idle_o
);

  localparam logic [7:0] Rom = 1, Warn = 2, Oscillate = 3, Loop = 4, Unfinished = 5, MissingFile = 6;
  localparam logic [7:0] Log = 7;

  logic [7:0] command, argument, rom[4], other_rom[4], sum;
  logic moves, is_unfinished_q = 0;
  int blocks_q = 0, log_file;

  // For waveforms.
  logic [7:0] memory_q[100], _underscore_q, \odd.name ;
  logic [1023:0] wide_q;
  logic [7:4] nibble_q;
  /* verilator lint_off LITENDIAN */
  logic [0:7] ascending_q;
  real gain_q;

  assign {key_ready_o, idle_o, out_valid_o, in_ready_o} = {2'b11, in_valid_i, out_ready_i};
  assign moves = in_valid_i && out_ready_i;
  assign {command, argument} = {in_data_i[127:120], in_data_i[7:0]};

  initial $readmemh(RomFile, rom);
  initial if ($test$plusargs("verbose")) $display("verbose");

  logic valid, ready;
  assign valid = in_valid_i && command == Oscillate && !ready;
  assign ready = valid && argument != 0;
  assign out_data_o = {120'(ready), command == Rom ? rom[argument[1:0]] : sum};

  /* verilator lint_off BLKSEQ */
  always @(posedge clk_i) begin
    if (rst_ni && moves) begin
      blocks_q <= blocks_q + 1;
      {memory_q[99], _underscore_q, \odd.name , ascending_q} <= {4{argument}};
      {wide_q, nibble_q} <= {in_data_i, 896'd0, argument[3:0]};
      gain_q <= gain_q + 0.25;
      case (command)
        Warn: $warning("block %0d is odd", argument);
        Loop: for (logic [7:0] step = 0; step <= argument; step++) sum += step;
        Unfinished: is_unfinished_q <= 1;
        MissingFile: $readmemh("missing.hex", other_rom);
        Log: begin
          log_file = $fopen("log.txt", "a");
          $fdisplay(log_file, "%0d", argument);
          $fclose(log_file);
          $system("echo run >>log.txt");
        end
        default: ;
      endcase
    end
  end

  final begin
    $display("final: %0d blocks", blocks_q);
    if (is_unfinished_q) $error("the scoreboard is not empty");
  end

endmodule
