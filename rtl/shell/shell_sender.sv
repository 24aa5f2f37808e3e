// Drives the status port to the host. It sends the reply to each command. Between replies it sends
// a Done byte with a bit for each lane (the stream of one SRAM bank) that has finished.
module shell_sender #(
    parameter int Lanes = 4,
    parameter int Cipher = 1,
    parameter int KeySizes = 7
) (
    input logic clk_i,
    input logic clear_i,
    input logic stop_i,   // clears the finished lanes and the timers, but not a reply

    input logic       complete_i,
    input logic [7:0] command_i,   // stable while replying_o
    input logic [3:0] rejection_i,
    input logic [3:0] working_i,
    input logic [3:0] finishes_i,

    output logic replying_o,

    output logic       status_valid_o,
    input  logic       status_ready_i,
    output logic [7:0] status_data_o
);

  `include "shell_protocol.svh"

  localparam logic [31:0] Identity = {Version, 8'(Cipher), 8'(Lanes), 8'(KeySizes)};

  logic [4:0] unsent_q;  // bytes of the reply still to be sent
  logic [7:0] first_q;
  logic begun_q;
  logic [3:0] finished_q;
  logic [7:0] timer_byte;
  logic [1:0] identity_place;

  shell_timers u_timers (
      .clk_i,
      .clear_i(stop_i),
      .working_i,
      .copy_i (complete_i),
      .place_i(5'd30 - unsent_q),
      .byte_o (timer_byte)
  );

  assign identity_place = unsent_q[1:0] - 2'd1;
  assign replying_o = unsent_q != '0;
  assign status_valid_o = replying_o || finished_q != '0;
  assign status_data_o = !replying_o ? Done | {4'h0, finished_q}
      : !begun_q ? first_q
      : command_i == Identify ? Identity[8*identity_place+:8]
      : timer_byte;

  always_ff @(posedge clk_i) begin
    if (clear_i) begin
      unsent_q <= '0;
    end else if (complete_i) begin
      begun_q <= 1'b0;
      first_q <= rejection_i != Accepted ? Error | {4'h0, rejection_i} : command_i;
      case (command_i)
        Identify:   unsent_q <= 5'd5;
        ReadTimers: unsent_q <= 5'd31;
        Reset:      unsent_q <= 5'd1;
        default:    unsent_q <= {4'd0, rejection_i != Accepted};
      endcase
    end else if (replying_o && status_ready_i) begin
      begun_q  <= 1'b1;
      unsent_q <= unsent_q - 5'd1;
    end
  end

  always_ff @(posedge clk_i) begin
    if (stop_i) finished_q <= '0;
    else if (status_ready_i && !replying_o) finished_q <= finishes_i;
    else finished_q <= finished_q | finishes_i;
  end

endmodule
