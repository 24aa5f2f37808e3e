// Twofish's function h: each byte passes through q-boxes with a key byte between them, and the MDS
// matrix then mixes the four. A key of 192 or 256 bits has one or two more stages in front.
module twofish_h (
    input  logic [  1:0] key_size_i,
    input  logic [127:0] list_i,      // L0 is the lowest word
    input  logic [ 31:0] word_i,
    output logic [ 31:0] word_o
);

  // Selects q0 or q1 for each byte, from the first stage to the last. Byte 0 is at the right.
  localparam logic [19:0] Boxes = {4'b1001, 4'b0011, 4'b1010, 4'b1100, 4'b0101};

  // Stages are counted from the end.
  for (genvar s = 0; s < 5; s++) begin : g_stage
    logic [31:0] given, permuted;

    for (genvar n = 0; n < 4; n++) begin : g_byte
      twofish_q #(Boxes[4*s+n]) u_q (.data_i(given[8*n+:8]), .data_o(permuted[8*n+:8]));
    end
  end

  assign g_stage[4].given = word_i;
  assign g_stage[3].given = key_size_i == 2'd2 ? g_stage[4].permuted ^ list_i[127:96] : word_i;
  assign g_stage[2].given = key_size_i != 2'd0 ? g_stage[3].permuted ^ list_i[95:64] : word_i;
  assign g_stage[1].given = g_stage[2].permuted ^ list_i[63:32];
  assign g_stage[0].given = g_stage[1].permuted ^ list_i[31:0];

  twofish_matrix #(
      .Columns   (4),
      .Polynomial(8'h69),
      .Matrix    ({32'h01_ef_5b_5b, 32'h5b_ef_ef_01, 32'hef_5b_01_ef, 32'hef_01_ef_5b})
  ) u_mds (
      .bytes_i(g_stage[0].permuted),
      .word_o
  );

endmodule
