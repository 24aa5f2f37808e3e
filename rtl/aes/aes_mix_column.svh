// MixColumns on one column (FIPS 197, 5.1.3).
//
// With a the column and indices modulo 4, row r of the result is
//   2*a[r] + 3*a[r+1] + a[r+2] + a[r+3]  =  2*p[r] + a[r+1] + p[r+2],  where p[r] = a[r] + a[r+1].
// Sharing p saves a third of the XOR gates.
function automatic logic [31:0] mix_column(input logic [31:0] a);
  logic [31:0] a_next, p, carry, carry_twice;

  a_next = {a[23:0], a[31:24]};
  p = a ^ a_next;

  // Doubling in GF(2^8), on four bytes at once: each byte shifts left, and the bit shifted out is
  // XORed into bits 4, 3, 1 and 0 (the polynomial 0x1b).
  carry = (p >> 7) & 32'h01010101;
  carry_twice = (carry << 1) ^ carry;
  mix_column = ((p << 1) & 32'hfefefefe) ^ (carry_twice << 3) ^ carry_twice  // 2*p[r]
      ^ a_next ^ {p[15:0], p[31:16]};
endfunction
