// MARS, RC6, Serpent and Twofish work on little-endian words of 32 bits.

// A block's first byte is its most significant. After reversed(), word n is in bits [32*n +: 32].
function automatic logic [127:0] reversed(input logic [127:0] bytes);
  for (int n = 0; n < 16; n++) reversed[8*n+:8] = bytes[8*(15-n)+:8];
endfunction

function automatic logic [31:0] rotl(input logic [31:0] word, input logic [4:0] places);
  rotl = 32'(({word, word} << places) >> 32);
endfunction
