// ShiftRows (FIPS 197, 5.1.2). Only wiring: row r of column c comes from column c + r.
module aes_shift_rows (
    input  logic [127:0] state_i,
    output logic [127:0] state_o
);

  logic [31:0] c0, c1, c2, c3;

  assign {c0, c1, c2, c3} = state_i;
  assign state_o = {
    c0[31:24], c1[23:16], c2[15:8], c3[7:0],
    c1[31:24], c2[23:16], c3[15:8], c0[7:0],
    c2[31:24], c3[23:16], c0[15:8], c1[7:0],
    c3[31:24], c0[23:16], c1[15:8], c2[7:0]
  };

endmodule
