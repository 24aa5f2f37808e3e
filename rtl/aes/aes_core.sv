// One AES encryption core that spends three cycles on a round.
//
//   cycle 1        Idle     the block is accepted
//   cycle 2        AddKey   round key 0
//   3 per round    SubShift, Mix, AddKey; in the last round Mix changes nothing
//   last cycle     Done     the result is output
//
// Back to back, a block takes 33, 39 or 45 cycles for 10, 12 or 14 rounds. Each core stores a copy
// of the round keys, so that cores that share a key schedule need not run in lockstep.
// The first byte of a block is bits 127:120.
(* keep_hierarchy *)
module aes_core (
    input logic clk_i,
    input logic rst_ni,

    // From the key schedule. These change only while the core is idle.
    input logic         key_usable_i,
    input logic [  3:0] rounds_i,
    input logic         round_key_we_i,
    input logic [  3:0] round_key_index_i,
    input logic [127:0] round_key_i,

    input  logic         in_valid_i,
    output logic         in_ready_o,
    input  logic [127:0] in_block_i,

    output logic         out_valid_o,
    input  logic         out_ready_i,
    output logic [127:0] out_block_o,

    output logic computing_o  // low while the core only waits for a handshake
);

  `include "aes_mix_column.svh"

  localparam logic [2:0] Idle = 3'd0, AddKey = 3'd1, SubShift = 3'd2, Mix = 3'd3, Done = 3'd4;

  logic [2:0] phase_q;
  logic [3:0] round_q;
  logic [127:0] state_d, state_q;
  logic [127:0] round_keys_q[16];

  logic [127:0] substituted, shifted;
  logic last_round;

  aes_sub_bytes u_sub_bytes (.state_i(state_q), .state_o(substituted));
  aes_shift_rows u_shift_rows (.state_i(substituted), .state_o(shifted));

  assign last_round = round_q == rounds_i;
  assign computing_o = phase_q != Idle && phase_q != Done;
  assign in_ready_o = phase_q == Idle && key_usable_i;
  assign out_valid_o = phase_q == Done;
  assign out_block_o = state_q;

  always_ff @(posedge clk_i) begin
    if (round_key_we_i) round_keys_q[round_key_index_i] <= round_key_i;
  end

  // In this form, with MixColumns as a function, Verilator evaluates only the selected step.
  always_comb begin
    state_d = state_q;
    case (phase_q)
      SubShift: state_d = shifted;
      Mix: begin
        if (!last_round) for (int c = 0; c < 4; c++) state_d[32*c+:32] = mix_column(state_q[32*c+:32]);
      end
      AddKey:   state_d = state_q ^ round_keys_q[round_q];
      default:  ;
    endcase
  end

  always_ff @(posedge clk_i) state_q <= in_valid_i && in_ready_o ? in_block_i : state_d;

  always_ff @(posedge clk_i) begin
    if (!rst_ni) begin
      phase_q <= Idle;
      round_q <= '0;
    end else begin
      case (phase_q)
        SubShift: phase_q <= Mix;
        Mix:      phase_q <= AddKey;
        AddKey: begin
          phase_q <= last_round ? Done : SubShift;
          round_q <= last_round ? 4'd0 : round_q + 4'd1;
        end
        Idle:     if (in_valid_i && in_ready_o) phase_q <= AddKey;
        default:  if (out_ready_i) phase_q <= Idle;
      endcase
    end
  end

`ifndef SYNTHESIS
  always @(posedge clk_i) begin
    if (rst_ni && round_key_we_i) assert (phase_q == Idle) else $error("the key changed during a block");
  end
`endif

endmodule
