// Made from restructured.py by Polyphony. Do not edit it: `./dev hls` makes it again.
/* verilator lint_off WIDTH */
/* verilator lint_off UNUSEDSIGNAL */
module restructured_i128i128
  (
    input wire clk,
    input wire rst,
    input  wire        [127:0]  restructured_i128i128_in_key,
    input  wire        [127:0]  restructured_i128i128_in_plaintext,
    input  wire                 restructured_i128i128_ready,
    input  wire                 restructured_i128i128_accept,
    output reg         [127:0]  restructured_i128i128_out_0 = 0,
    output reg                  restructured_i128i128_valid
  );

  //localparams
  localparam restructured_i128i128_L1_while2_S0 = 3;
  localparam restructured_i128i128_L1_while2_S0_waiting1 = 4;
  localparam restructured_i128i128_b1_INIT = 0;
  localparam restructured_i128i128_b1_INIT_waiting0 = 1;
  localparam restructured_i128i128_b1_S1 = 2;
  
  //signals
  reg        [127:0] key;
  reg        [127:0] plaintext;
  reg        [31:0] rcon2;
  reg        [2:0] restructured_i128i128_state;
  reg        [127:0] round_key2;
  reg        [127:0] state2;
  wire c2288;
  wire c3633;
  wire c3646;
  wire        [31:0] carry;
  wire        [31:0] carry_0;
  wire        [31:0] carry_1;
  wire        [31:0] carry_2;
  wire        [31:0] carry_3;
  wire        [31:0] last;
  wire        [31:0] pairs;
  wire        [31:0] pairs_0;
  wire        [31:0] pairs_1;
  wire        [31:0] pairs_2;
  wire        [31:0] return_0;
  wire        [31:0] return_0_0;
  wire        [31:0] return_0_1;
  wire        [31:0] return_0_2;
  wire        [31:0] return_0_3;
  wire        [31:0] return_0_4;
  wire        [31:0] return_1;
  wire        [31:0] return_10;
  wire        [31:0] return_11;
  wire        [31:0] return_12;
  wire        [31:0] return_13;
  wire        [31:0] return_15;
  wire        [31:0] return_1_0;
  wire        [31:0] return_1_1;
  wire        [31:0] return_1_2;
  wire        [31:0] return_1_3;
  wire        [31:0] return_1_4;
  wire        [31:0] return_2;
  wire        [31:0] return_2_0;
  wire        [31:0] return_2_1;
  wire        [31:0] return_2_2;
  wire        [31:0] return_2_3;
  wire        [127:0] return_2_4;
  wire        [31:0] return_3;
  wire        [31:0] return_3_0;
  wire        [31:0] return_3_1;
  wire        [31:0] return_3_2;
  wire        [31:0] return_3_3;
  wire        [31:0] return_4;
  wire        [31:0] return_5;
  wire        [31:0] return_6;
  wire        [31:0] return_7;
  wire        [127:0] return_8;
  wire        [127:0] return_9;
  wire        [31:0] row_0_;
  wire        [31:0] row_0__0;
  wire        [31:0] row_0__1;
  wire        [31:0] row_0__2;
  wire        [31:0] row_0__3;
  wire        [31:0] row_1_;
  wire        [31:0] row_1__0;
  wire        [31:0] row_1__1;
  wire        [31:0] row_1__2;
  wire        [31:0] row_1__3;
  wire        [31:0] row_2_;
  wire        [31:0] row_2__0;
  wire        [31:0] row_2__1;
  wire        [31:0] row_2__2;
  wire        [31:0] row_2__3;
  wire        [31:0] row_3_;
  wire        [31:0] row_3__0;
  wire        [31:0] row_3__1;
  wire        [31:0] row_3__2;
  wire        [31:0] row_3__3;
  wire        [127:0] state1;
  wire        [127:0] state3;
  wire signed [31:0] t2252;
  wire signed [31:0] t2252_0;
  wire signed [31:0] t2252_1;
  wire signed [31:0] t2252_2;
  wire signed [31:0] t2253;
  wire signed [31:0] t2253_0;
  wire signed [31:0] t2253_1;
  wire signed [31:0] t2253_2;
  wire signed [31:0] t2254;
  wire signed [31:0] t2254_0;
  wire signed [31:0] t2254_1;
  wire signed [31:0] t2254_2;
  wire signed [31:0] t2255;
  wire signed [31:0] t2255_0;
  wire signed [31:0] t2255_1;
  wire signed [31:0] t2255_2;
  wire signed [31:0] t2256;
  wire signed [31:0] t2256_0;
  wire signed [31:0] t2256_1;
  wire signed [31:0] t2256_2;
  wire signed [31:0] t2257;
  wire signed [31:0] t2257_0;
  wire signed [31:0] t2257_1;
  wire signed [31:0] t2257_2;
  wire signed [127:0] t2258;
  wire signed [127:0] t2258_0;
  wire signed [127:0] t2258_1;
  wire signed [127:0] t2259;
  wire signed [127:0] t2259_0;
  wire signed [127:0] t2259_1;
  wire signed [127:0] t2260;
  wire signed [127:0] t2260_0;
  wire signed [127:0] t2260_1;
  wire signed [127:0] t2261;
  wire signed [127:0] t2261_0;
  wire signed [127:0] t2261_1;
  wire signed [127:0] t2262;
  wire signed [127:0] t2262_0;
  wire signed [127:0] t2262_1;
  wire        [31:0] t2264;
  wire        [31:0] t2264_0;
  wire        [31:0] t2264_1;
  wire        [31:0] t2264_2;
  wire signed [127:0] t2267;
  wire signed [127:0] t2270;
  wire signed [127:0] t2271;
  wire signed [127:0] t2272;
  wire signed [127:0] t2273;
  wire signed [127:0] t2274;
  wire signed [127:0] t2275;
  wire        [127:0] t2276;
  wire signed [127:0] t2278;
  wire signed [127:0] t2279;
  wire signed [127:0] t2280;
  wire signed [127:0] t2281;
  wire signed [127:0] t2282;
  wire signed [127:0] t2283;
  wire signed [31:0] t2291;
  wire signed [31:0] t2291_0;
  wire signed [31:0] t2291_0_0;
  wire signed [31:0] t2291_0_1;
  wire signed [31:0] t2291_0_2;
  wire signed [31:0] t2291_1;
  wire signed [31:0] t2291_1_0;
  wire signed [31:0] t2291_1_1;
  wire signed [31:0] t2291_1_2;
  wire signed [31:0] t2291_2;
  wire signed [31:0] t2291_3;
  wire signed [31:0] t2291_4;
  wire signed [31:0] t2291_5;
  wire signed [31:0] t2292;
  wire signed [31:0] t2292_0;
  wire signed [31:0] t2292_0_0;
  wire signed [31:0] t2292_0_1;
  wire signed [31:0] t2292_0_2;
  wire signed [31:0] t2292_1;
  wire signed [31:0] t2292_1_0;
  wire signed [31:0] t2292_1_1;
  wire signed [31:0] t2292_1_2;
  wire signed [31:0] t2292_2;
  wire signed [31:0] t2292_3;
  wire signed [31:0] t2292_4;
  wire signed [31:0] t2292_5;
  wire signed [31:0] t2293;
  wire signed [31:0] t2293_0;
  wire signed [31:0] t2293_0_0;
  wire signed [31:0] t2293_0_1;
  wire signed [31:0] t2293_0_2;
  wire signed [31:0] t2293_1;
  wire signed [31:0] t2293_1_0;
  wire signed [31:0] t2293_1_1;
  wire signed [31:0] t2293_1_2;
  wire signed [31:0] t2293_2;
  wire signed [31:0] t2293_3;
  wire signed [31:0] t2293_4;
  wire signed [31:0] t2293_5;
  wire signed [31:0] t2294;
  wire signed [31:0] t2294_0;
  wire signed [31:0] t2294_1;
  wire signed [31:0] t2294_2;
  wire signed [31:0] t2294_3;
  wire signed [31:0] t2295;
  wire signed [31:0] t2295_0;
  wire signed [31:0] t2295_1;
  wire signed [31:0] t2295_2;
  wire signed [31:0] t2295_3;
  wire signed [31:0] t2296;
  wire signed [31:0] t2296_0;
  wire signed [31:0] t2296_1;
  wire signed [31:0] t2296_2;
  wire signed [31:0] t2296_3;
  wire signed [31:0] t2297;
  wire signed [31:0] t2297_0;
  wire signed [31:0] t2297_1;
  wire signed [31:0] t2297_2;
  wire signed [31:0] t2297_3;
  wire signed [31:0] t2298;
  wire signed [31:0] t2298_0;
  wire signed [31:0] t2298_1;
  wire signed [31:0] t2298_2;
  wire signed [31:0] t2298_3;
  wire signed [31:0] t2299;
  wire signed [31:0] t2299_0;
  wire signed [31:0] t2299_1;
  wire signed [31:0] t2299_2;
  wire signed [31:0] t2299_3;
  wire signed [31:0] t2300;
  wire signed [31:0] t2300_0;
  wire signed [31:0] t2300_1;
  wire signed [31:0] t2300_2;
  wire signed [31:0] t2300_3;
  wire signed [31:0] t2301;
  wire signed [31:0] t2301_0;
  wire signed [31:0] t2301_1;
  wire signed [31:0] t2301_2;
  wire signed [31:0] t2301_3;
  wire signed [31:0] t2302;
  wire signed [31:0] t2302_0;
  wire signed [31:0] t2302_1;
  wire signed [31:0] t2302_2;
  wire signed [31:0] t2302_3;
  wire signed [31:0] t2303;
  wire signed [31:0] t2303_0;
  wire signed [31:0] t2303_1;
  wire signed [31:0] t2303_2;
  wire signed [31:0] t2303_3;
  wire signed [31:0] t2304;
  wire signed [31:0] t2304_0;
  wire signed [31:0] t2304_1;
  wire signed [31:0] t2304_2;
  wire signed [31:0] t2304_3;
  wire signed [31:0] t2305;
  wire signed [31:0] t2305_0;
  wire signed [31:0] t2305_1;
  wire signed [31:0] t2305_2;
  wire signed [31:0] t2305_3;
  wire signed [31:0] t2308;
  wire signed [31:0] t2308_0;
  wire signed [31:0] t2308_1;
  wire signed [31:0] t2308_2;
  wire signed [31:0] t2308_3;
  wire signed [31:0] t2309;
  wire signed [31:0] t2309_0;
  wire signed [31:0] t2309_1;
  wire signed [31:0] t2309_2;
  wire signed [31:0] t2309_3;
  wire signed [31:0] t2310;
  wire signed [31:0] t2310_0;
  wire signed [31:0] t2310_1;
  wire signed [31:0] t2310_2;
  wire signed [31:0] t2310_3;
  wire signed [31:0] t2311;
  wire signed [31:0] t2311_0;
  wire signed [31:0] t2311_1;
  wire signed [31:0] t2311_2;
  wire signed [31:0] t2311_3;
  wire signed [31:0] t2312;
  wire signed [31:0] t2312_0;
  wire signed [31:0] t2312_1;
  wire signed [31:0] t2312_2;
  wire signed [31:0] t2312_3;
  wire signed [31:0] t2313;
  wire signed [31:0] t2313_0;
  wire signed [31:0] t2313_1;
  wire signed [31:0] t2313_2;
  wire signed [31:0] t2313_3;
  wire signed [31:0] t2314;
  wire signed [31:0] t2314_0;
  wire signed [31:0] t2314_1;
  wire signed [31:0] t2314_2;
  wire signed [31:0] t2314_3;
  wire signed [31:0] t2315;
  wire signed [31:0] t2315_0;
  wire signed [31:0] t2315_1;
  wire signed [31:0] t2315_2;
  wire signed [31:0] t2315_3;
  wire signed [31:0] t2316;
  wire signed [31:0] t2316_0;
  wire signed [31:0] t2316_1;
  wire signed [31:0] t2316_2;
  wire signed [31:0] t2316_3;
  wire        [127:0] t3634;
  wire        [127:0] wide_a;
  wire        [127:0] wide_a_0;
  wire        [127:0] wide_a_1;
  wire        [127:0] wide_b;
  wire        [127:0] wide_b_0;
  wire        [127:0] wide_b_1;
  wire        [127:0] wide_c;
  wire        [127:0] wide_c_0;
  wire        [127:0] wide_c_1;
  wire        [31:0] word;
  wire        [31:0] word_0;
  wire        [31:0] word_1;
  wire        [31:0] word_2;
  wire        [31:0] word_a;
  wire        [31:0] word_b;
  wire        [31:0] word_c;
  //combinations:
  assign c2288 = (rcon2 == 54);
  assign carry = (t2308 & 16843009);
  assign carry_0 = (t2308_0 & 16843009);
  assign carry_1 = (t2308_1 & 16843009);
  assign carry_2 = (t2308_2 & 16843009);
  assign carry_3 = (t2308_3 & 16843009);
  assign last = (round_key2 & 4294967295);
  assign pairs = (return_4 ^ return_0_0);
  assign pairs_0 = (return_5 ^ return_0_1);
  assign pairs_1 = (return_6 ^ return_0_2);
  assign pairs_2 = (return_7 ^ return_0_3);
  assign return_0 = (t2305 | row_3_);
  assign return_0_0 = (t2292 | t2293);
  assign return_0_1 = (t2292_2 | t2293_2);
  assign return_0_2 = (t2292_3 | t2293_3);
  assign return_0_3 = (t2292_4 | t2293_4);
  assign return_0_4 = (t2292_5 | t2293_5);
  assign return_1 = (t2305_0 | row_3__0);
  assign return_10 = (t2264 ^ return_2_0);
  assign return_11 = (t2264_0 ^ return_2_1);
  assign return_12 = (t2264_1 ^ return_2_2);
  assign return_13 = (t2264_2 ^ return_2_3);
  assign return_15 = (t2316_3 ^ carry_3);
  assign return_1_0 = (t2292_0 | t2293_0);
  assign return_1_1 = (t2292_0_0 | t2293_0_0);
  assign return_1_2 = (t2292_0_1 | t2293_0_1);
  assign return_1_3 = (t2292_0_2 | t2293_0_2);
  assign return_1_4 = (t2305_3 | row_3__3);
  assign return_2 = (t2305_1 | row_3__1);
  assign return_2_0 = (t2292_1 | t2293_1);
  assign return_2_1 = (t2292_1_0 | t2293_1_0);
  assign return_2_2 = (t2292_1_1 | t2293_1_1);
  assign return_2_3 = (t2292_1_2 | t2293_1_2);
  assign return_2_4 = (t2262_1 | t2276);
  assign return_3 = (t2305_2 | row_3__2);
  assign return_3_0 = (t2316 ^ carry);
  assign return_3_1 = (t2316_0 ^ carry_0);
  assign return_3_2 = (t2316_1 ^ carry_1);
  assign return_3_3 = (t2316_2 ^ carry_2);
  assign return_4 = (t2256 | t2257);
  assign return_5 = (t2256_0 | t2257_0);
  assign return_6 = (t2256_1 | t2257_1);
  assign return_7 = (t2256_2 | t2257_2);
  assign return_8 = (t2262 | return_7);
  assign return_9 = (t2262_0 | return_13);
  assign row_0_ = SBOX(t2295);
  assign row_0__0 = SBOX(t2295_0);
  assign row_0__1 = SBOX(t2295_1);
  assign row_0__2 = SBOX(t2295_2);
  assign row_0__3 = SBOX(t2295_3);
  assign row_1_ = SBOX(t2297);
  assign row_1__0 = SBOX(t2297_0);
  assign row_1__1 = SBOX(t2297_1);
  assign row_1__2 = SBOX(t2297_2);
  assign row_1__3 = SBOX(t2297_3);
  assign row_2_ = SBOX(t2299);
  assign row_2__0 = SBOX(t2299_0);
  assign row_2__1 = SBOX(t2299_1);
  assign row_2__2 = SBOX(t2299_2);
  assign row_2__3 = SBOX(t2299_3);
  assign row_3_ = SBOX(t2300);
  assign row_3__0 = SBOX(t2300_0);
  assign row_3__1 = SBOX(t2300_1);
  assign row_3__2 = SBOX(t2300_2);
  assign row_3__3 = SBOX(t2300_3);
  assign state1 = (plaintext ^ key);
  assign state3 = (t3634 ^ return_2_4);
  assign t2252 = (return_0 & 4278190080);
  assign t2252_0 = (return_1 & 4278190080);
  assign t2252_1 = (return_2 & 4278190080);
  assign t2252_2 = (return_3 & 4278190080);
  assign t2253 = (return_1 & 16711680);
  assign t2253_0 = (return_2 & 16711680);
  assign t2253_1 = (return_3 & 16711680);
  assign t2253_2 = (return_0 & 16711680);
  assign t2254 = (t2252 | t2253);
  assign t2254_0 = (t2252_0 | t2253_0);
  assign t2254_1 = (t2252_1 | t2253_1);
  assign t2254_2 = (t2252_2 | t2253_2);
  assign t2255 = (return_2 & 65280);
  assign t2255_0 = (return_3 & 65280);
  assign t2255_1 = (return_0 & 65280);
  assign t2255_2 = (return_1 & 65280);
  assign t2256 = (t2254 | t2255);
  assign t2256_0 = (t2254_0 | t2255_0);
  assign t2256_1 = (t2254_1 | t2255_1);
  assign t2256_2 = (t2254_2 | t2255_2);
  assign t2257 = (return_3 & 255);
  assign t2257_0 = (return_0 & 255);
  assign t2257_1 = (return_1 & 255);
  assign t2257_2 = (return_2 & 255);
  assign t2258 = (wide_a << 96);
  assign t2258_0 = (wide_a_0 << 96);
  assign t2258_1 = (wide_a_1 << 96);
  assign t2259 = (wide_b << 64);
  assign t2259_0 = (wide_b_0 << 64);
  assign t2259_1 = (wide_b_1 << 64);
  assign t2260 = (t2258 | t2259);
  assign t2260_0 = (t2258_0 | t2259_0);
  assign t2260_1 = (t2258_1 | t2259_1);
  assign t2261 = (wide_c << 32);
  assign t2261_0 = (wide_c_0 << 32);
  assign t2261_1 = (wide_c_1 << 32);
  assign t2262 = (t2260 | t2261);
  assign t2262_0 = (t2260_0 | t2261_0);
  assign t2262_1 = (t2260_1 | t2261_1);
  assign t2264 = (return_3_0 ^ return_0_0);
  assign t2264_0 = (return_3_1 ^ return_0_1);
  assign t2264_1 = (return_3_2 ^ return_0_2);
  assign t2264_2 = (return_3_3 ^ return_0_3);
  assign t2267 = (round_key2 >>> 96);
  assign t2270 = (t2267 ^ return_1_4);
  assign t2271 = (rcon2 << 24);
  assign t2272 = (round_key2 >>> 64);
  assign t2273 = (t2272 & 4294967295);
  assign t2274 = (round_key2 >>> 32);
  assign t2275 = (t2274 & 4294967295);
  assign t2276 = (last ^ word_c);
  assign t2278 = (state2 >>> 96);
  assign t2279 = (state2 >>> 64);
  assign t2280 = (t2279 & 4294967295);
  assign t2281 = (state2 >>> 32);
  assign t2282 = (t2281 & 4294967295);
  assign t2283 = (state2 & 4294967295);
  assign t2291 = (return_4 & 16777215);
  assign t2291_0 = (pairs & 16777215);
  assign t2291_0_0 = (pairs_0 & 16777215);
  assign t2291_0_1 = (pairs_1 & 16777215);
  assign t2291_0_2 = (pairs_2 & 16777215);
  assign t2291_1 = (return_1_0 & 16777215);
  assign t2291_1_0 = (return_1_1 & 16777215);
  assign t2291_1_1 = (return_1_2 & 16777215);
  assign t2291_1_2 = (return_1_3 & 16777215);
  assign t2291_2 = (return_5 & 16777215);
  assign t2291_3 = (return_6 & 16777215);
  assign t2291_4 = (return_7 & 16777215);
  assign t2291_5 = (last & 16777215);
  assign t2292 = (t2291 << 8);
  assign t2292_0 = (t2291_0 << 8);
  assign t2292_0_0 = (t2291_0_0 << 8);
  assign t2292_0_1 = (t2291_0_1 << 8);
  assign t2292_0_2 = (t2291_0_2 << 8);
  assign t2292_1 = (t2291_1 << 8);
  assign t2292_1_0 = (t2291_1_0 << 8);
  assign t2292_1_1 = (t2291_1_1 << 8);
  assign t2292_1_2 = (t2291_1_2 << 8);
  assign t2292_2 = (t2291_2 << 8);
  assign t2292_3 = (t2291_3 << 8);
  assign t2292_4 = (t2291_4 << 8);
  assign t2292_5 = (t2291_5 << 8);
  assign t2293 = (return_4 >>> 24);
  assign t2293_0 = (pairs >>> 24);
  assign t2293_0_0 = (pairs_0 >>> 24);
  assign t2293_0_1 = (pairs_1 >>> 24);
  assign t2293_0_2 = (pairs_2 >>> 24);
  assign t2293_1 = (return_1_0 >>> 24);
  assign t2293_1_0 = (return_1_1 >>> 24);
  assign t2293_1_1 = (return_1_2 >>> 24);
  assign t2293_1_2 = (return_1_3 >>> 24);
  assign t2293_2 = (return_5 >>> 24);
  assign t2293_3 = (return_6 >>> 24);
  assign t2293_4 = (return_7 >>> 24);
  assign t2293_5 = (last >>> 24);
  assign t2294 = (word >>> 24);
  assign t2294_0 = (word_0 >>> 24);
  assign t2294_1 = (word_1 >>> 24);
  assign t2294_2 = (word_2 >>> 24);
  assign t2294_3 = (return_0_4 >>> 24);
  assign t2295 = (t2294 & 255);
  assign t2295_0 = (t2294_0 & 255);
  assign t2295_1 = (t2294_1 & 255);
  assign t2295_2 = (t2294_2 & 255);
  assign t2295_3 = (t2294_3 & 255);
  assign t2296 = (word >>> 16);
  assign t2296_0 = (word_0 >>> 16);
  assign t2296_1 = (word_1 >>> 16);
  assign t2296_2 = (word_2 >>> 16);
  assign t2296_3 = (return_0_4 >>> 16);
  assign t2297 = (t2296 & 255);
  assign t2297_0 = (t2296_0 & 255);
  assign t2297_1 = (t2296_1 & 255);
  assign t2297_2 = (t2296_2 & 255);
  assign t2297_3 = (t2296_3 & 255);
  assign t2298 = (word >>> 8);
  assign t2298_0 = (word_0 >>> 8);
  assign t2298_1 = (word_1 >>> 8);
  assign t2298_2 = (word_2 >>> 8);
  assign t2298_3 = (return_0_4 >>> 8);
  assign t2299 = (t2298 & 255);
  assign t2299_0 = (t2298_0 & 255);
  assign t2299_1 = (t2298_1 & 255);
  assign t2299_2 = (t2298_2 & 255);
  assign t2299_3 = (t2298_3 & 255);
  assign t2300 = (word & 255);
  assign t2300_0 = (word_0 & 255);
  assign t2300_1 = (word_1 & 255);
  assign t2300_2 = (word_2 & 255);
  assign t2300_3 = (return_0_4 & 255);
  assign t2301 = (row_0_ << 24);
  assign t2301_0 = (row_0__0 << 24);
  assign t2301_1 = (row_0__1 << 24);
  assign t2301_2 = (row_0__2 << 24);
  assign t2301_3 = (row_0__3 << 24);
  assign t2302 = (row_1_ << 16);
  assign t2302_0 = (row_1__0 << 16);
  assign t2302_1 = (row_1__1 << 16);
  assign t2302_2 = (row_1__2 << 16);
  assign t2302_3 = (row_1__3 << 16);
  assign t2303 = (t2301 | t2302);
  assign t2303_0 = (t2301_0 | t2302_0);
  assign t2303_1 = (t2301_1 | t2302_1);
  assign t2303_2 = (t2301_2 | t2302_2);
  assign t2303_3 = (t2301_3 | t2302_3);
  assign t2304 = (row_2_ << 8);
  assign t2304_0 = (row_2__0 << 8);
  assign t2304_1 = (row_2__1 << 8);
  assign t2304_2 = (row_2__2 << 8);
  assign t2304_3 = (row_2__3 << 8);
  assign t2305 = (t2303 | t2304);
  assign t2305_0 = (t2303_0 | t2304_0);
  assign t2305_1 = (t2303_1 | t2304_1);
  assign t2305_2 = (t2303_2 | t2304_2);
  assign t2305_3 = (t2303_3 | t2304_3);
  assign t2308 = (pairs >>> 7);
  assign t2308_0 = (pairs_0 >>> 7);
  assign t2308_1 = (pairs_1 >>> 7);
  assign t2308_2 = (pairs_2 >>> 7);
  assign t2308_3 = (rcon2 >>> 7);
  assign t2309 = (pairs & 2139062143);
  assign t2309_0 = (pairs_0 & 2139062143);
  assign t2309_1 = (pairs_1 & 2139062143);
  assign t2309_2 = (pairs_2 & 2139062143);
  assign t2309_3 = (rcon2 & 2139062143);
  assign t2310 = (t2309 << 1);
  assign t2310_0 = (t2309_0 << 1);
  assign t2310_1 = (t2309_1 << 1);
  assign t2310_2 = (t2309_2 << 1);
  assign t2310_3 = (t2309_3 << 1);
  assign t2311 = (carry << 4);
  assign t2311_0 = (carry_0 << 4);
  assign t2311_1 = (carry_1 << 4);
  assign t2311_2 = (carry_2 << 4);
  assign t2311_3 = (carry_3 << 4);
  assign t2312 = (t2310 ^ t2311);
  assign t2312_0 = (t2310_0 ^ t2311_0);
  assign t2312_1 = (t2310_1 ^ t2311_1);
  assign t2312_2 = (t2310_2 ^ t2311_2);
  assign t2312_3 = (t2310_3 ^ t2311_3);
  assign t2313 = (carry << 3);
  assign t2313_0 = (carry_0 << 3);
  assign t2313_1 = (carry_1 << 3);
  assign t2313_2 = (carry_2 << 3);
  assign t2313_3 = (carry_3 << 3);
  assign t2314 = (t2312 ^ t2313);
  assign t2314_0 = (t2312_0 ^ t2313_0);
  assign t2314_1 = (t2312_1 ^ t2313_1);
  assign t2314_2 = (t2312_2 ^ t2313_2);
  assign t2314_3 = (t2312_3 ^ t2313_3);
  assign t2315 = (carry << 1);
  assign t2315_0 = (carry_0 << 1);
  assign t2315_1 = (carry_1 << 1);
  assign t2315_2 = (carry_2 << 1);
  assign t2315_3 = (carry_3 << 1);
  assign t2316 = (t2314 ^ t2315);
  assign t2316_0 = (t2314_0 ^ t2315_0);
  assign t2316_1 = (t2314_1 ^ t2315_1);
  assign t2316_2 = (t2314_2 ^ t2315_2);
  assign t2316_3 = (t2314_3 ^ t2315_3);
  assign t3634 = (c2288 ? return_8 : return_9);
  assign wide_a = return_4;
  assign wide_a_0 = return_10;
  assign wide_a_1 = word_a;
  assign wide_b = return_5;
  assign wide_b_0 = return_11;
  assign wide_b_1 = word_b;
  assign wide_c = return_6;
  assign wide_c_0 = return_12;
  assign wide_c_1 = word_c;
  assign word = t2278;
  assign word_0 = t2280;
  assign word_1 = t2282;
  assign word_2 = t2283;
  assign word_a = (t2270 ^ t2271);
  assign word_b = (t2273 ^ word_a);
  assign word_c = (t2275 ^ word_b);
  function [31:0] SBOX (
    input [7:0] SBOX_in
  );
  begin
    case (SBOX_in)
      0: begin
        SBOX = 99;
      end
      1: begin
        SBOX = 124;
      end
      2: begin
        SBOX = 119;
      end
      3: begin
        SBOX = 123;
      end
      4: begin
        SBOX = 242;
      end
      5: begin
        SBOX = 107;
      end
      6: begin
        SBOX = 111;
      end
      7: begin
        SBOX = 197;
      end
      8: begin
        SBOX = 48;
      end
      9: begin
        SBOX = 1;
      end
      10: begin
        SBOX = 103;
      end
      11: begin
        SBOX = 43;
      end
      12: begin
        SBOX = 254;
      end
      13: begin
        SBOX = 215;
      end
      14: begin
        SBOX = 171;
      end
      15: begin
        SBOX = 118;
      end
      16: begin
        SBOX = 202;
      end
      17: begin
        SBOX = 130;
      end
      18: begin
        SBOX = 201;
      end
      19: begin
        SBOX = 125;
      end
      20: begin
        SBOX = 250;
      end
      21: begin
        SBOX = 89;
      end
      22: begin
        SBOX = 71;
      end
      23: begin
        SBOX = 240;
      end
      24: begin
        SBOX = 173;
      end
      25: begin
        SBOX = 212;
      end
      26: begin
        SBOX = 162;
      end
      27: begin
        SBOX = 175;
      end
      28: begin
        SBOX = 156;
      end
      29: begin
        SBOX = 164;
      end
      30: begin
        SBOX = 114;
      end
      31: begin
        SBOX = 192;
      end
      32: begin
        SBOX = 183;
      end
      33: begin
        SBOX = 253;
      end
      34: begin
        SBOX = 147;
      end
      35: begin
        SBOX = 38;
      end
      36: begin
        SBOX = 54;
      end
      37: begin
        SBOX = 63;
      end
      38: begin
        SBOX = 247;
      end
      39: begin
        SBOX = 204;
      end
      40: begin
        SBOX = 52;
      end
      41: begin
        SBOX = 165;
      end
      42: begin
        SBOX = 229;
      end
      43: begin
        SBOX = 241;
      end
      44: begin
        SBOX = 113;
      end
      45: begin
        SBOX = 216;
      end
      46: begin
        SBOX = 49;
      end
      47: begin
        SBOX = 21;
      end
      48: begin
        SBOX = 4;
      end
      49: begin
        SBOX = 199;
      end
      50: begin
        SBOX = 35;
      end
      51: begin
        SBOX = 195;
      end
      52: begin
        SBOX = 24;
      end
      53: begin
        SBOX = 150;
      end
      54: begin
        SBOX = 5;
      end
      55: begin
        SBOX = 154;
      end
      56: begin
        SBOX = 7;
      end
      57: begin
        SBOX = 18;
      end
      58: begin
        SBOX = 128;
      end
      59: begin
        SBOX = 226;
      end
      60: begin
        SBOX = 235;
      end
      61: begin
        SBOX = 39;
      end
      62: begin
        SBOX = 178;
      end
      63: begin
        SBOX = 117;
      end
      64: begin
        SBOX = 9;
      end
      65: begin
        SBOX = 131;
      end
      66: begin
        SBOX = 44;
      end
      67: begin
        SBOX = 26;
      end
      68: begin
        SBOX = 27;
      end
      69: begin
        SBOX = 110;
      end
      70: begin
        SBOX = 90;
      end
      71: begin
        SBOX = 160;
      end
      72: begin
        SBOX = 82;
      end
      73: begin
        SBOX = 59;
      end
      74: begin
        SBOX = 214;
      end
      75: begin
        SBOX = 179;
      end
      76: begin
        SBOX = 41;
      end
      77: begin
        SBOX = 227;
      end
      78: begin
        SBOX = 47;
      end
      79: begin
        SBOX = 132;
      end
      80: begin
        SBOX = 83;
      end
      81: begin
        SBOX = 209;
      end
      82: begin
        SBOX = 0;
      end
      83: begin
        SBOX = 237;
      end
      84: begin
        SBOX = 32;
      end
      85: begin
        SBOX = 252;
      end
      86: begin
        SBOX = 177;
      end
      87: begin
        SBOX = 91;
      end
      88: begin
        SBOX = 106;
      end
      89: begin
        SBOX = 203;
      end
      90: begin
        SBOX = 190;
      end
      91: begin
        SBOX = 57;
      end
      92: begin
        SBOX = 74;
      end
      93: begin
        SBOX = 76;
      end
      94: begin
        SBOX = 88;
      end
      95: begin
        SBOX = 207;
      end
      96: begin
        SBOX = 208;
      end
      97: begin
        SBOX = 239;
      end
      98: begin
        SBOX = 170;
      end
      99: begin
        SBOX = 251;
      end
      100: begin
        SBOX = 67;
      end
      101: begin
        SBOX = 77;
      end
      102: begin
        SBOX = 51;
      end
      103: begin
        SBOX = 133;
      end
      104: begin
        SBOX = 69;
      end
      105: begin
        SBOX = 249;
      end
      106: begin
        SBOX = 2;
      end
      107: begin
        SBOX = 127;
      end
      108: begin
        SBOX = 80;
      end
      109: begin
        SBOX = 60;
      end
      110: begin
        SBOX = 159;
      end
      111: begin
        SBOX = 168;
      end
      112: begin
        SBOX = 81;
      end
      113: begin
        SBOX = 163;
      end
      114: begin
        SBOX = 64;
      end
      115: begin
        SBOX = 143;
      end
      116: begin
        SBOX = 146;
      end
      117: begin
        SBOX = 157;
      end
      118: begin
        SBOX = 56;
      end
      119: begin
        SBOX = 245;
      end
      120: begin
        SBOX = 188;
      end
      121: begin
        SBOX = 182;
      end
      122: begin
        SBOX = 218;
      end
      123: begin
        SBOX = 33;
      end
      124: begin
        SBOX = 16;
      end
      125: begin
        SBOX = 255;
      end
      126: begin
        SBOX = 243;
      end
      127: begin
        SBOX = 210;
      end
      128: begin
        SBOX = 205;
      end
      129: begin
        SBOX = 12;
      end
      130: begin
        SBOX = 19;
      end
      131: begin
        SBOX = 236;
      end
      132: begin
        SBOX = 95;
      end
      133: begin
        SBOX = 151;
      end
      134: begin
        SBOX = 68;
      end
      135: begin
        SBOX = 23;
      end
      136: begin
        SBOX = 196;
      end
      137: begin
        SBOX = 167;
      end
      138: begin
        SBOX = 126;
      end
      139: begin
        SBOX = 61;
      end
      140: begin
        SBOX = 100;
      end
      141: begin
        SBOX = 93;
      end
      142: begin
        SBOX = 25;
      end
      143: begin
        SBOX = 115;
      end
      144: begin
        SBOX = 96;
      end
      145: begin
        SBOX = 129;
      end
      146: begin
        SBOX = 79;
      end
      147: begin
        SBOX = 220;
      end
      148: begin
        SBOX = 34;
      end
      149: begin
        SBOX = 42;
      end
      150: begin
        SBOX = 144;
      end
      151: begin
        SBOX = 136;
      end
      152: begin
        SBOX = 70;
      end
      153: begin
        SBOX = 238;
      end
      154: begin
        SBOX = 184;
      end
      155: begin
        SBOX = 20;
      end
      156: begin
        SBOX = 222;
      end
      157: begin
        SBOX = 94;
      end
      158: begin
        SBOX = 11;
      end
      159: begin
        SBOX = 219;
      end
      160: begin
        SBOX = 224;
      end
      161: begin
        SBOX = 50;
      end
      162: begin
        SBOX = 58;
      end
      163: begin
        SBOX = 10;
      end
      164: begin
        SBOX = 73;
      end
      165: begin
        SBOX = 6;
      end
      166: begin
        SBOX = 36;
      end
      167: begin
        SBOX = 92;
      end
      168: begin
        SBOX = 194;
      end
      169: begin
        SBOX = 211;
      end
      170: begin
        SBOX = 172;
      end
      171: begin
        SBOX = 98;
      end
      172: begin
        SBOX = 145;
      end
      173: begin
        SBOX = 149;
      end
      174: begin
        SBOX = 228;
      end
      175: begin
        SBOX = 121;
      end
      176: begin
        SBOX = 231;
      end
      177: begin
        SBOX = 200;
      end
      178: begin
        SBOX = 55;
      end
      179: begin
        SBOX = 109;
      end
      180: begin
        SBOX = 141;
      end
      181: begin
        SBOX = 213;
      end
      182: begin
        SBOX = 78;
      end
      183: begin
        SBOX = 169;
      end
      184: begin
        SBOX = 108;
      end
      185: begin
        SBOX = 86;
      end
      186: begin
        SBOX = 244;
      end
      187: begin
        SBOX = 234;
      end
      188: begin
        SBOX = 101;
      end
      189: begin
        SBOX = 122;
      end
      190: begin
        SBOX = 174;
      end
      191: begin
        SBOX = 8;
      end
      192: begin
        SBOX = 186;
      end
      193: begin
        SBOX = 120;
      end
      194: begin
        SBOX = 37;
      end
      195: begin
        SBOX = 46;
      end
      196: begin
        SBOX = 28;
      end
      197: begin
        SBOX = 166;
      end
      198: begin
        SBOX = 180;
      end
      199: begin
        SBOX = 198;
      end
      200: begin
        SBOX = 232;
      end
      201: begin
        SBOX = 221;
      end
      202: begin
        SBOX = 116;
      end
      203: begin
        SBOX = 31;
      end
      204: begin
        SBOX = 75;
      end
      205: begin
        SBOX = 189;
      end
      206: begin
        SBOX = 139;
      end
      207: begin
        SBOX = 138;
      end
      208: begin
        SBOX = 112;
      end
      209: begin
        SBOX = 62;
      end
      210: begin
        SBOX = 181;
      end
      211: begin
        SBOX = 102;
      end
      212: begin
        SBOX = 72;
      end
      213: begin
        SBOX = 3;
      end
      214: begin
        SBOX = 246;
      end
      215: begin
        SBOX = 14;
      end
      216: begin
        SBOX = 97;
      end
      217: begin
        SBOX = 53;
      end
      218: begin
        SBOX = 87;
      end
      219: begin
        SBOX = 185;
      end
      220: begin
        SBOX = 134;
      end
      221: begin
        SBOX = 193;
      end
      222: begin
        SBOX = 29;
      end
      223: begin
        SBOX = 158;
      end
      224: begin
        SBOX = 225;
      end
      225: begin
        SBOX = 248;
      end
      226: begin
        SBOX = 152;
      end
      227: begin
        SBOX = 17;
      end
      228: begin
        SBOX = 105;
      end
      229: begin
        SBOX = 217;
      end
      230: begin
        SBOX = 142;
      end
      231: begin
        SBOX = 148;
      end
      232: begin
        SBOX = 155;
      end
      233: begin
        SBOX = 30;
      end
      234: begin
        SBOX = 135;
      end
      235: begin
        SBOX = 233;
      end
      236: begin
        SBOX = 206;
      end
      237: begin
        SBOX = 85;
      end
      238: begin
        SBOX = 40;
      end
      239: begin
        SBOX = 223;
      end
      240: begin
        SBOX = 140;
      end
      241: begin
        SBOX = 161;
      end
      242: begin
        SBOX = 137;
      end
      243: begin
        SBOX = 13;
      end
      244: begin
        SBOX = 191;
      end
      245: begin
        SBOX = 230;
      end
      246: begin
        SBOX = 66;
      end
      247: begin
        SBOX = 104;
      end
      248: begin
        SBOX = 65;
      end
      249: begin
        SBOX = 153;
      end
      250: begin
        SBOX = 45;
      end
      251: begin
        SBOX = 15;
      end
      252: begin
        SBOX = 176;
      end
      253: begin
        SBOX = 84;
      end
      254: begin
        SBOX = 187;
      end
      255: begin
        SBOX = 22;
      end
    endcase
  end
  endfunction
  
  always @(posedge clk) begin
    if (rst) begin
      key <= 0;
      plaintext <= 0;
      rcon2 <= 0;
      restructured_i128i128_out_0 <= 0;
      round_key2 <= 0;
      state2 <= 0;
      restructured_i128i128_state <= restructured_i128i128_b1_INIT;
    end else begin
      case (restructured_i128i128_state)
        restructured_i128i128_b1_INIT: begin
          restructured_i128i128_valid <= 0;
          if (restructured_i128i128_ready == 1) begin
            key <= restructured_i128i128_in_key;
            plaintext <= restructured_i128i128_in_plaintext;
            rcon2 <= 1;
            restructured_i128i128_state <= restructured_i128i128_b1_S1;
          end else begin
            restructured_i128i128_state <= restructured_i128i128_b1_INIT_waiting0;
          end
        end
        restructured_i128i128_b1_INIT_waiting0: begin
          if (restructured_i128i128_ready == 1) begin
            key <= restructured_i128i128_in_key;
            plaintext <= restructured_i128i128_in_plaintext;
            rcon2 <= 1;
            restructured_i128i128_state <= restructured_i128i128_b1_S1;
          end else begin
            restructured_i128i128_state <= restructured_i128i128_b1_INIT_waiting0;
          end
        end
        restructured_i128i128_b1_S1: begin
          round_key2 <= key;
          state2 <= state1;
          restructured_i128i128_state <= restructured_i128i128_L1_while2_S0;
        end
        restructured_i128i128_L1_while2_S0: begin
          if (c2288) begin
            restructured_i128i128_out_0 <= state3;
            restructured_i128i128_valid <= 1;
            if (restructured_i128i128_accept == 1) begin
              restructured_i128i128_state <= restructured_i128i128_b1_INIT;
            end else begin
              restructured_i128i128_state <= restructured_i128i128_L1_while2_S0_waiting1;
            end
          end else begin
            rcon2 <= return_15;
            round_key2 <= return_2_4;
            state2 <= state3;
            restructured_i128i128_state <= restructured_i128i128_L1_while2_S0;
          end
        end
        restructured_i128i128_L1_while2_S0_waiting1: begin
          if (restructured_i128i128_accept == 1) begin
            restructured_i128i128_state <= restructured_i128i128_b1_INIT;
          end else begin
            restructured_i128i128_state <= restructured_i128i128_L1_while2_S0_waiting1;
          end
        end
      endcase
    end
  end
endmodule

