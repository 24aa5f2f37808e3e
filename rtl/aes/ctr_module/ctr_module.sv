// The full AES-CTR module of Homsirikamol and Gaj, with ports of 32 bits (docs/ctr-module.md).
//
//   sdi ── secret input ──┐
//   pdi ── public input ──┴── AES-CTR ────── output processor ── do
//               └─────────── bypass FIFO ─────────┘
//
// The four parts run concurrently, so the ports add no cycles to the core's interval.
(* keep_hierarchy *)
module ctr_module #(
    parameter bit Hls = 0
) (
    input logic clk_i,
    input logic rst_ni,

    input  logic        pdi_valid_i,
    output logic        pdi_ready_o,
    input  logic [31:0] pdi_data_i,

    input  logic        sdi_valid_i,
    output logic        sdi_ready_o,
    input  logic [31:0] sdi_data_i,

    output logic        do_valid_o,
    input  logic        do_ready_i,
    output logic [31:0] do_data_o,

    output logic       drained_o,           // no output is pending
    output logic       between_messages_o,
    output logic       lacks_key_o,         // a message is waiting for a key from the secret port
    output logic [2:0] error_o
);

  logic key_valid, key_failed, wants_key, key_changes, counter_load, cipher_empty;
  logic in_valid, in_ready, out_valid, out_ready;
  logic bypass_push, bypass_full, bypass_pop, bypass_empty, pushes_header, pops_header;
  logic [127:0] key, counter, in_block, out_block;
  logic [31:0] bypass_word;

  assign key_changes = wants_key && key_valid && cipher_empty;
  assign lacks_key_o = wants_key && sdi_ready_o;
  assign drained_o = !in_valid && cipher_empty && bypass_empty && !do_valid_o;

  ctr_secret_input u_secret_input (
      .key_valid_o(key_valid),
      .key_ready_i(key_changes),
      .key_o      (key),
      .failed_o   (key_failed),
      .*
  );

  ctr_public_input u_public_input (
      .bypass_push_o (bypass_push),
      .bypass_full_i (bypass_full),
      .heads_data_o  (pushes_header),
      .wants_key_o   (wants_key),
      .key_changes_i (key_changes),
      .key_failed_i  (key_failed),
      .counter_load_o(counter_load),
      .counter_o     (counter),
      .block_valid_o (in_valid),
      .block_ready_i (in_ready),
      .block_o       (in_block),
      .*
  );

  word_queue #(
      .Width   (33),
      .AddrBits(3)
  ) u_bypass (
      .clk_i,
      .rst_ni,
      .push_i (bypass_push),
      .word_i ({pushes_header, pdi_data_i}),
      .full_o (bypass_full),
      .pop_i  (bypass_pop),
      .word_o ({pops_header, bypass_word}),
      .empty_o(bypass_empty)
  );

  ctr_cipher #(Hls) u_cipher (
      .clk_i,
      .rst_ni,
      .key_load_i    (key_changes),
      .key_i         (key),
      .counter_load_i(counter_load),
      .counter_i     (counter),
      .in_valid_i    (in_valid),
      .in_ready_o    (in_ready),
      .in_data_i     (in_block),
      .out_valid_o   (out_valid),
      .out_ready_i   (out_ready),
      .out_data_o    (out_block),
      .empty_o       (cipher_empty)
  );

  ctr_output u_output (
      .bypass_valid_i(!bypass_empty),
      .bypass_pop_o  (bypass_pop),
      .bypass_word_i (bypass_word),
      .heads_data_i  (pops_header),
      .block_valid_i (out_valid),
      .block_ready_o (out_ready),
      .block_i       (out_block),
      .*
  );

endmodule
