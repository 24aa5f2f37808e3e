// MixColumns (FIPS 197, 5.1.3).
//
// With a the column and indices modulo 4, row r of the result is
//   2*a[r] + 3*a[r+1] + a[r+2] + a[r+3]  =  2*p[r] + a[r+1] + p[r+2],  where p[r] = a[r] + a[r+1].
// Sharing p saves a third of the XOR gates.
module aes_mix_columns (
    input  logic [127:0] state_i,
    output logic [127:0] state_o
);

  for (genvar c = 0; c < 4; c++) begin : g_column
    logic [31:0] a, a_next, p, carry, p_doubled;

    assign a = state_i[32*c+:32];
    assign a_next = {a[23:0], a[31:24]};
    assign p = a ^ a_next;

    // Doubling in GF(2^8), on four bytes at once: each byte shifts left, and the bit that it
    // loses comes back in at bits 4, 3, 1 and 0 (the polynomial 0x1b).
    assign carry = (p >> 7) & 32'h01010101;
    assign p_doubled = ((p << 1) & 32'hfefefefe) ^ (carry << 4) ^ (carry << 3) ^ (carry << 1) ^ carry;

    assign state_o[32*c+:32] = p_doubled ^ a_next ^ {p[15:0], p[31:16]};
  end

endmodule
