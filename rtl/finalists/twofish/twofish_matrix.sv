// A constant matrix of four rows, times a column of bytes, over GF(2^8). Byte 0 is the lowest.
module twofish_matrix #(
    parameter int Columns = 4,
    parameter logic [7:0] Polynomial = 8'h69,       // without its x^8
    parameter logic [32*Columns-1:0] Matrix = '0  // in reading order, so row 0 is the highest
) (
    input  logic [8*Columns-1:0] bytes_i,
    output logic [         31:0] word_o
);

  // By Horner's rule, from the constants' highest bit down.
  function automatic logic [7:0] product(input logic [8*Columns-1:0] row, column);
    product = '0;
    for (int power = 7; power >= 0; power--) begin
      product = {product[6:0], 1'b0} ^ ({8{product[7]}} & Polynomial);
      for (int n = 0; n < Columns; n++) product ^= {8{row[8*(Columns-1-n)+power]}} & column[8*n+:8];
    end
  endfunction

  for (genvar n = 0; n < 4; n++) begin : g_row
    assign word_o[8*n+:8] = product(Matrix[8*Columns*(3-n)+:8*Columns], bytes_i);
  end

endmodule
