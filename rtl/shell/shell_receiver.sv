// Assembles the bytes that the host writes to the control port into commands.
module shell_receiver (
    input logic clk_i,
    input logic clear_i,
    input logic enable_i,  // while low, no byte is accepted and the last command is held

    input  logic       control_valid_i,
    output logic       control_ready_o,
    input  logic [7:0] control_data_i,

    output logic         complete_o,   // for the one cycle after a command's last byte
    output logic [  7:0] command_o,    // its first byte
    output logic [255:0] arguments_o   // the remaining bytes, left-aligned and zero-padded
);

  `include "shell_protocol.svh"

  function automatic logic [5:0] argument_bytes(input logic [7:0] first);
    case (opcode_of(first))
      FifoDepth, AccessCycles: argument_bytes = 6'd1;
      LoadKey: argument_bytes = first[3:0] <= 4'd2 ? 6'd16 + {1'b0, first[1:0], 3'b0} : 6'd0;
      Arm: argument_bytes = 6'd19;
      default: argument_bytes = 6'd0;
    endcase
  endfunction

  logic [5:0] awaited_q;  // argument bytes still to be received
  logic [4:0] place_q;

  assign control_ready_o = enable_i && !complete_o;

  always_ff @(posedge clk_i) begin
    complete_o <= 1'b0;
    if (clear_i) begin
      awaited_q <= '0;
    end else if (control_valid_i && control_ready_o) begin
      if (awaited_q == '0) begin
        command_o <= control_data_i;
        arguments_o <= '0;
        place_q <= 5'd31;
        awaited_q <= argument_bytes(control_data_i);
        complete_o <= argument_bytes(control_data_i) == '0;
      end else begin
        arguments_o[8*place_q+:8] <= control_data_i;
        place_q <= place_q - 5'd1;
        awaited_q <= awaited_q - 6'd1;
        complete_o <= awaited_q == 6'd1;
      end
    end
  end

endmodule
