// Made from naive.py by Polyphony. Do not edit it: `./dev hls` makes it again.
/* verilator lint_off WIDTH */
/* verilator lint_off UNUSEDSIGNAL */
module naive_i128i128
  (
    input wire clk,
    input wire rst,
    input  wire        [127:0]  naive_i128i128_in_key,
    input  wire        [127:0]  naive_i128i128_in_plaintext,
    input  wire                 naive_i128i128_ready,
    input  wire                 naive_i128i128_accept,
    output reg         [127:0]  naive_i128i128_out_0 = 0,
    output reg                  naive_i128i128_valid
  );

  //localparams
  localparam naive_i128i128_L10_forbody30_S1 = 26;
  localparam naive_i128i128_L10_fortest29_S0 = 25;
  localparam naive_i128i128_L11_forbody34_S1 = 29;
  localparam naive_i128i128_L11_fortest33_S0 = 27;
  localparam naive_i128i128_L11_fortest33_S0_waiting2 = 28;
  localparam naive_i128i128_L1_forbody3_S1 = 4;
  localparam naive_i128i128_L1_forbody3_S2 = 5;
  localparam naive_i128i128_L1_fortest2_S0 = 2;
  localparam naive_i128i128_L1_fortest2_S1 = 3;
  localparam naive_i128i128_L2_forelse9_S1 = 9;
  localparam naive_i128i128_L2_fortest5_S0 = 6;
  localparam naive_i128i128_L2_fortest5_S1 = 7;
  localparam naive_i128i128_L2_fortest5_S1_waiting1 = 8;
  localparam naive_i128i128_L3_forbody8_S1 = 11;
  localparam naive_i128i128_L3_fortest7_S0 = 10;
  localparam naive_i128i128_L4_forbody11_S1 = 13;
  localparam naive_i128i128_L4_fortest10_S0 = 12;
  localparam naive_i128i128_L5_forbody14_S1 = 16;
  localparam naive_i128i128_L5_fortest13_S0 = 14;
  localparam naive_i128i128_L5_fortest13_S1 = 15;
  localparam naive_i128i128_L6_forbody17_S1 = 18;
  localparam naive_i128i128_L6_fortest16_S0 = 17;
  localparam naive_i128i128_L7_fortest20_S0 = 19;
  localparam naive_i128i128_L8_forbody23_S1 = 22;
  localparam naive_i128i128_L8_fortest22_S0 = 20;
  localparam naive_i128i128_L8_fortest22_S1 = 21;
  localparam naive_i128i128_L9_forbody26_S1 = 24;
  localparam naive_i128i128_L9_fortest25_S0 = 23;
  localparam naive_i128i128_b1_INIT = 0;
  localparam naive_i128i128_b1_INIT_waiting0 = 1;
  
  //signals
  reg        [127:0] ciphertext2;
  reg        [7:0] column1 [0:4-1];
  reg        [7:0] following;
  reg signed [31:0] i12;
  reg signed [31:0] i15;
  reg signed [31:0] i18;
  reg signed [31:0] i2;
  reg signed [31:0] i21;
  reg signed [31:0] i6;
  reg signed [31:0] i9;
  reg        [127:0] key;
  reg        [4:0] naive_i128i128_state;
  reg signed [31:0] number2;
  reg        [127:0] plaintext;
  reg        [7:0] rcon2;
  reg        [7:0] round_key1 [0:16-1];
  reg signed [31:0] row4;
  reg signed [31:0] row7;
  reg        [7:0] shifted1 [0:16-1];
  reg        [7:0] state1 [0:16-1];
  reg        [127:0] t2209;
  reg        [31:0] t2213;
  reg        [31:0] t2217;
  reg        [7:0] t2220;
  reg        [31:0] t2223;
  reg        [31:0] t2225;
  reg        [31:0] t2228;
  reg        [31:0] t2235;
  reg        [31:0] t2240;
  reg        [31:0] t2246;
  reg        [31:0] t2249;
  reg        [31:0] t2250;
  reg        [31:0] t2257;
  reg        [31:0] t2258;
  reg        [127:0] t2262;
  reg signed [31:0] top3;
  wire c2200;
  wire c2211;
  wire c2212;
  wire c2222;
  wire c2227;
  wire c2230;
  wire c2236;
  wire c2237;
  wire c2238;
  wire c2241;
  wire c2256;
  wire c2260;
  wire c2399;
  wire c2400;
  wire c2401;
  wire c2402;
  wire c2403;
  wire c2404;
  wire c2405;
  wire c2406;
  wire c2407;
  wire c2463;
  wire c2464;
  wire c2465;
  wire        [127:0] ciphertext3;
  wire        [7:0] doubled;
  wire        [7:0] doubled_0;
  wire signed [31:0] i10;
  wire signed [31:0] i13;
  wire signed [31:0] i16;
  wire signed [31:0] i19;
  wire signed [31:0] i22;
  wire signed [31:0] i3;
  wire signed [31:0] number3;
  wire        [7:0] others;
  wire        [7:0] return_0;
  wire        [7:0] return_1;
  wire signed [31:0] row5;
  wire signed [31:0] t2201;
  wire signed [127:0] t2202;
  wire signed [127:0] t2203;
  wire signed [127:0] t2204;
  wire signed [127:0] t2207;
  wire signed [127:0] t2208;
  wire signed [127:0] t2210;
  wire signed [31:0] t2214;
  wire signed [31:0] t2215;
  wire signed [31:0] t2216;
  wire signed [31:0] t2218;
  wire signed [31:0] t2219;
  wire        [7:0] t2221;
  wire signed [31:0] t2224;
  wire        [31:0] t2226;
  wire signed [31:0] t2229;
  wire signed [31:0] t2231;
  wire signed [31:0] t2232;
  wire signed [31:0] t2233;
  wire signed [31:0] t2234;
  wire signed [31:0] t2239;
  wire signed [31:0] t2242;
  wire signed [31:0] t2243;
  wire signed [31:0] t2244;
  wire signed [31:0] t2245;
  wire signed [31:0] t2247;
  wire signed [31:0] t2248;
  wire        [31:0] t2251;
  wire        [7:0] t2253;
  wire signed [31:0] t2254;
  wire        [7:0] t2255;
  wire        [31:0] t2259;
  wire signed [127:0] t2261;
  wire signed [31:0] t2265;
  wire signed [31:0] t2265_0;
  wire signed [31:0] t2266;
  wire signed [31:0] t2266_0;
  wire signed [31:0] t2267;
  wire signed [31:0] t2267_0;
  wire signed [31:0] t2408;
  wire signed [31:0] t2409;
  wire signed [31:0] top4;
  //combinations:
  assign c2200 = (i2 < 16);
  assign c2211 = (number2 < 10);
  assign c2212 = (i6 < 4);
  assign c2222 = (i9 < 16);
  assign c2227 = (i12 < 16);
  assign c2230 = (i15 < 16);
  assign c2236 = (number2 != 9);
  assign c2237 = (top3 < 16);
  assign c2238 = (row4 < 4);
  assign c2241 = (row7 < 4);
  assign c2256 = (i18 < 16);
  assign c2260 = (i21 < 16);
  assign c2403 = (c2211 && c2236);
  assign c2404 = (c2403 && c2237);
  assign c2463 = (c2236 && c2237);
  assign ciphertext3 = (t2261 | t2262);
  assign doubled = (t2265 & 255);
  assign doubled_0 = (t2265_0 & 255);
  assign i10 = (i9 + 1);
  assign i13 = (i12 + 1);
  assign i16 = (i15 + 1);
  assign i19 = (i18 + 1);
  assign i22 = (i21 + 1);
  assign i3 = (i2 + 1);
  assign number3 = (number2 + 1);
  assign others = (t2246 ^ t2249);
  assign return_0 = t2408;
  assign return_1 = t2409;
  assign row5 = (row4 + 1);
  assign t2201 = (8 * i2);
  assign t2202 = (120 - t2201);
  assign t2203 = (key >>> t2202);
  assign t2204 = (t2203 & 255);
  assign t2207 = (plaintext >>> t2202);
  assign t2208 = (t2207 & 255);
  assign t2210 = (t2208 ^ t2209);
  assign t2214 = (i6 + 1);
  assign t2215 = (t2214 & 3);
  assign t2216 = (12 + t2215);
  assign t2218 = SBOX(t2217);
  assign t2219 = (t2213 ^ t2218);
  assign t2221 = (t2220 ^ rcon2);
  assign t2224 = (i9 - 4);
  assign t2226 = (t2223 ^ t2225);
  assign t2229 = SBOX(t2228);
  assign t2231 = (i15 & 3);
  assign t2232 = (4 * t2231);
  assign t2233 = (i15 + t2232);
  assign t2234 = (t2233 & 15);
  assign t2239 = (top3 + row4);
  assign t2242 = (row7 + 1);
  assign t2243 = (t2242 & 3);
  assign t2244 = (row7 + 2);
  assign t2245 = (t2244 & 3);
  assign t2247 = (row7 + 3);
  assign t2248 = (t2247 & 3);
  assign t2251 = (t2250 ^ following);
  assign t2253 = (return_1 ^ following);
  assign t2254 = (top3 + row7);
  assign t2255 = (t2253 ^ others);
  assign t2259 = (t2257 ^ t2258);
  assign t2261 = (ciphertext2 << 8);
  assign t2265 = (rcon2 << 1);
  assign t2265_0 = (t2251 << 1);
  assign t2266 = (rcon2 & 128);
  assign t2266_0 = (t2251 & 128);
  assign t2267 = (doubled ^ 27);
  assign t2267_0 = (doubled_0 ^ 27);
  assign t2408 = (t2266 ? t2267 : doubled);
  assign t2409 = (t2266_0 ? t2267_0 : doubled_0);
  assign top4 = (top3 + 4);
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
      ciphertext2 <= 0;
      following <= 0;
      i12 <= 0;
      i15 <= 0;
      i18 <= 0;
      i2 <= 0;
      i21 <= 0;
      i6 <= 0;
      i9 <= 0;
      key <= 0;
      naive_i128i128_out_0 <= 0;
      number2 <= 0;
      plaintext <= 0;
      rcon2 <= 0;
      row4 <= 0;
      row7 <= 0;
      t2209 <= 0;
      t2213 <= 0;
      t2217 <= 0;
      t2220 <= 0;
      t2223 <= 0;
      t2225 <= 0;
      t2228 <= 0;
      t2235 <= 0;
      t2240 <= 0;
      t2246 <= 0;
      t2249 <= 0;
      t2250 <= 0;
      t2257 <= 0;
      t2258 <= 0;
      t2262 <= 0;
      top3 <= 0;
      naive_i128i128_state <= naive_i128i128_b1_INIT;
    end else begin
      case (naive_i128i128_state)
        naive_i128i128_b1_INIT: begin
          naive_i128i128_valid <= 0;
          if (naive_i128i128_ready == 1) begin
            key <= naive_i128i128_in_key;
            plaintext <= naive_i128i128_in_plaintext;
            state1[0] <= 0;
            state1[1] <= 0;
            state1[2] <= 0;
            state1[3] <= 0;
            state1[4] <= 0;
            state1[5] <= 0;
            state1[6] <= 0;
            state1[7] <= 0;
            state1[8] <= 0;
            state1[9] <= 0;
            state1[10] <= 0;
            state1[11] <= 0;
            state1[12] <= 0;
            state1[13] <= 0;
            state1[14] <= 0;
            state1[15] <= 0;
            shifted1[0] <= 0;
            shifted1[1] <= 0;
            shifted1[2] <= 0;
            shifted1[3] <= 0;
            shifted1[4] <= 0;
            shifted1[5] <= 0;
            shifted1[6] <= 0;
            shifted1[7] <= 0;
            shifted1[8] <= 0;
            shifted1[9] <= 0;
            shifted1[10] <= 0;
            shifted1[11] <= 0;
            shifted1[12] <= 0;
            shifted1[13] <= 0;
            shifted1[14] <= 0;
            shifted1[15] <= 0;
            column1[0] <= 0;
            column1[1] <= 0;
            column1[2] <= 0;
            column1[3] <= 0;
            round_key1[0] <= 0;
            round_key1[1] <= 0;
            round_key1[2] <= 0;
            round_key1[3] <= 0;
            round_key1[4] <= 0;
            round_key1[5] <= 0;
            round_key1[6] <= 0;
            round_key1[7] <= 0;
            round_key1[8] <= 0;
            round_key1[9] <= 0;
            round_key1[10] <= 0;
            round_key1[11] <= 0;
            round_key1[12] <= 0;
            round_key1[13] <= 0;
            round_key1[14] <= 0;
            round_key1[15] <= 0;
            i2 <= 0;
            naive_i128i128_state <= naive_i128i128_L1_fortest2_S0;
          end else begin
            naive_i128i128_state <= naive_i128i128_b1_INIT_waiting0;
          end
        end
        naive_i128i128_b1_INIT_waiting0: begin
          if (naive_i128i128_ready == 1) begin
            key <= naive_i128i128_in_key;
            plaintext <= naive_i128i128_in_plaintext;
            state1[0] <= 0;
            state1[1] <= 0;
            state1[2] <= 0;
            state1[3] <= 0;
            state1[4] <= 0;
            state1[5] <= 0;
            state1[6] <= 0;
            state1[7] <= 0;
            state1[8] <= 0;
            state1[9] <= 0;
            state1[10] <= 0;
            state1[11] <= 0;
            state1[12] <= 0;
            state1[13] <= 0;
            state1[14] <= 0;
            state1[15] <= 0;
            shifted1[0] <= 0;
            shifted1[1] <= 0;
            shifted1[2] <= 0;
            shifted1[3] <= 0;
            shifted1[4] <= 0;
            shifted1[5] <= 0;
            shifted1[6] <= 0;
            shifted1[7] <= 0;
            shifted1[8] <= 0;
            shifted1[9] <= 0;
            shifted1[10] <= 0;
            shifted1[11] <= 0;
            shifted1[12] <= 0;
            shifted1[13] <= 0;
            shifted1[14] <= 0;
            shifted1[15] <= 0;
            column1[0] <= 0;
            column1[1] <= 0;
            column1[2] <= 0;
            column1[3] <= 0;
            round_key1[0] <= 0;
            round_key1[1] <= 0;
            round_key1[2] <= 0;
            round_key1[3] <= 0;
            round_key1[4] <= 0;
            round_key1[5] <= 0;
            round_key1[6] <= 0;
            round_key1[7] <= 0;
            round_key1[8] <= 0;
            round_key1[9] <= 0;
            round_key1[10] <= 0;
            round_key1[11] <= 0;
            round_key1[12] <= 0;
            round_key1[13] <= 0;
            round_key1[14] <= 0;
            round_key1[15] <= 0;
            i2 <= 0;
            naive_i128i128_state <= naive_i128i128_L1_fortest2_S0;
          end else begin
            naive_i128i128_state <= naive_i128i128_b1_INIT_waiting0;
          end
        end
        naive_i128i128_L1_fortest2_S0: begin
          number2 <= 0;
          rcon2 <= 1;
          naive_i128i128_state <= naive_i128i128_L1_fortest2_S1;
        end
        naive_i128i128_L1_fortest2_S1: begin
          if (c2200) begin
            round_key1[i2] <= t2204;
            naive_i128i128_state <= naive_i128i128_L1_forbody3_S1;
          end else begin
            ciphertext2 <= 0;
            i21 <= 0;
            i6 <= 0;
            naive_i128i128_state <= naive_i128i128_L2_fortest5_S1;
          end
        end
        naive_i128i128_L1_forbody3_S1: begin
          t2209 <= round_key1[i2];
          naive_i128i128_state <= naive_i128i128_L1_forbody3_S2;
        end
        naive_i128i128_L1_forbody3_S2: begin
          state1[i2] <= t2210;
          i2 <= i3;
          naive_i128i128_state <= naive_i128i128_L1_fortest2_S0;
        end
        naive_i128i128_L10_fortest29_S0: begin
          if (c2256) begin
            t2257 <= shifted1[i18];
            t2258 <= round_key1[i18];
            naive_i128i128_state <= naive_i128i128_L10_forbody30_S1;
          end else begin
            number2 <= number3;
            rcon2 <= return_0;
            naive_i128i128_state <= naive_i128i128_L2_fortest5_S0;
          end
        end
        naive_i128i128_L10_forbody30_S1: begin
          state1[i18] <= t2259;
          i18 <= i19;
          naive_i128i128_state <= naive_i128i128_L10_fortest29_S0;
        end
        naive_i128i128_L11_fortest33_S0: begin
          if (c2260) begin
            t2262 <= state1[i21];
            naive_i128i128_state <= naive_i128i128_L11_forbody34_S1;
          end else begin
            naive_i128i128_out_0 <= ciphertext2;
            naive_i128i128_valid <= 1;
            if (naive_i128i128_accept == 1) begin
              naive_i128i128_state <= naive_i128i128_b1_INIT;
            end else begin
              naive_i128i128_state <= naive_i128i128_L11_fortest33_S0_waiting2;
            end
          end
        end
        naive_i128i128_L11_fortest33_S0_waiting2: begin
          if (naive_i128i128_accept == 1) begin
            naive_i128i128_state <= naive_i128i128_b1_INIT;
          end else begin
            naive_i128i128_state <= naive_i128i128_L11_fortest33_S0_waiting2;
          end
        end
        naive_i128i128_L11_forbody34_S1: begin
          i21 <= i22;
          ciphertext2 <= ciphertext3;
          naive_i128i128_state <= naive_i128i128_L11_fortest33_S0;
        end
        naive_i128i128_L2_fortest5_S0: begin
          ciphertext2 <= 0;
          i21 <= 0;
          i6 <= 0;
          naive_i128i128_state <= naive_i128i128_L2_fortest5_S1;
        end
        naive_i128i128_L2_fortest5_S1: begin
          if (c2211) begin
            if (c2212) begin
              t2213 <= round_key1[i6];
              t2217 <= round_key1[t2216];
              naive_i128i128_state <= naive_i128i128_L3_forbody8_S1;
            end else begin
              t2220 <= round_key1[0];
              i9 <= 4;
              naive_i128i128_state <= naive_i128i128_L2_forelse9_S1;
            end
          end else begin
            if (c2260) begin
              t2262 <= state1[i21];
              naive_i128i128_state <= naive_i128i128_L11_forbody34_S1;
            end else begin
              naive_i128i128_out_0 <= ciphertext2;
              naive_i128i128_valid <= 1;
              if (naive_i128i128_accept == 1) begin
                naive_i128i128_state <= naive_i128i128_b1_INIT;
              end else begin
                naive_i128i128_state <= naive_i128i128_L2_fortest5_S1_waiting1;
              end
            end
          end
        end
        naive_i128i128_L2_fortest5_S1_waiting1: begin
          if (naive_i128i128_accept == 1) begin
            naive_i128i128_state <= naive_i128i128_b1_INIT;
          end else begin
            naive_i128i128_state <= naive_i128i128_L2_fortest5_S1_waiting1;
          end
        end
        naive_i128i128_L2_forelse9_S1: begin
          round_key1[0] <= t2221;
          naive_i128i128_state <= naive_i128i128_L4_fortest10_S0;
        end
        naive_i128i128_L3_fortest7_S0: begin
          if (c2212) begin
            t2213 <= round_key1[i6];
            t2217 <= round_key1[t2216];
            naive_i128i128_state <= naive_i128i128_L3_forbody8_S1;
          end else begin
            t2220 <= round_key1[0];
            i9 <= 4;
            naive_i128i128_state <= naive_i128i128_L2_forelse9_S1;
          end
        end
        naive_i128i128_L3_forbody8_S1: begin
          round_key1[i6] <= t2219;
          i6 <= t2214;
          naive_i128i128_state <= naive_i128i128_L3_fortest7_S0;
        end
        naive_i128i128_L4_fortest10_S0: begin
          if (c2222) begin
            t2223 <= round_key1[i9];
            t2225 <= round_key1[t2224];
            naive_i128i128_state <= naive_i128i128_L4_forbody11_S1;
          end else begin
            i12 <= 0;
            naive_i128i128_state <= naive_i128i128_L5_fortest13_S0;
          end
        end
        naive_i128i128_L4_forbody11_S1: begin
          round_key1[i9] <= t2226;
          i9 <= i10;
          naive_i128i128_state <= naive_i128i128_L4_fortest10_S0;
        end
        naive_i128i128_L5_fortest13_S0: begin
          i15 <= 0;
          naive_i128i128_state <= naive_i128i128_L5_fortest13_S1;
        end
        naive_i128i128_L5_fortest13_S1: begin
          if (c2227) begin
            t2228 <= state1[i12];
            naive_i128i128_state <= naive_i128i128_L5_forbody14_S1;
          end else begin
            if (c2230) begin
              t2235 <= state1[t2234];
              naive_i128i128_state <= naive_i128i128_L6_forbody17_S1;
            end else begin
              if (c2236) begin
                top3 <= 0;
                naive_i128i128_state <= naive_i128i128_L7_fortest20_S0;
              end else begin
                i18 <= 0;
                naive_i128i128_state <= naive_i128i128_L10_fortest29_S0;
              end
            end
          end
        end
        naive_i128i128_L5_forbody14_S1: begin
          state1[i12] <= t2229;
          i12 <= i13;
          naive_i128i128_state <= naive_i128i128_L5_fortest13_S0;
        end
        naive_i128i128_L6_fortest16_S0: begin
          if (c2230) begin
            t2235 <= state1[t2234];
            naive_i128i128_state <= naive_i128i128_L6_forbody17_S1;
          end else begin
            if (c2236) begin
              top3 <= 0;
              naive_i128i128_state <= naive_i128i128_L7_fortest20_S0;
            end else begin
              i18 <= 0;
              naive_i128i128_state <= naive_i128i128_L10_fortest29_S0;
            end
          end
        end
        naive_i128i128_L6_forbody17_S1: begin
          shifted1[i15] <= t2235;
          i15 <= i16;
          naive_i128i128_state <= naive_i128i128_L6_fortest16_S0;
        end
        naive_i128i128_L7_fortest20_S0: begin
          if (c2237) begin
            row4 <= 0;
            naive_i128i128_state <= naive_i128i128_L8_fortest22_S0;
          end else begin
            i18 <= 0;
            naive_i128i128_state <= naive_i128i128_L10_fortest29_S0;
          end
        end
        naive_i128i128_L8_fortest22_S0: begin
          row7 <= 0;
          naive_i128i128_state <= naive_i128i128_L8_fortest22_S1;
        end
        naive_i128i128_L8_fortest22_S1: begin
          if (c2238) begin
            t2240 <= shifted1[t2239];
            naive_i128i128_state <= naive_i128i128_L8_forbody23_S1;
          end else begin
            if (c2241) begin
              t2250 <= column1[row7];
              following <= column1[t2243];
              t2246 <= column1[t2245];
              t2249 <= column1[t2248];
              naive_i128i128_state <= naive_i128i128_L9_forbody26_S1;
            end else begin
              top3 <= top4;
              naive_i128i128_state <= naive_i128i128_L7_fortest20_S0;
            end
          end
        end
        naive_i128i128_L8_forbody23_S1: begin
          column1[row4] <= t2240;
          row4 <= row5;
          naive_i128i128_state <= naive_i128i128_L8_fortest22_S0;
        end
        naive_i128i128_L9_fortest25_S0: begin
          if (c2241) begin
            t2250 <= column1[row7];
            following <= column1[t2243];
            t2246 <= column1[t2245];
            t2249 <= column1[t2248];
            naive_i128i128_state <= naive_i128i128_L9_forbody26_S1;
          end else begin
            top3 <= top4;
            naive_i128i128_state <= naive_i128i128_L7_fortest20_S0;
          end
        end
        naive_i128i128_L9_forbody26_S1: begin
          shifted1[t2254] <= t2255;
          row7 <= t2242;
          naive_i128i128_state <= naive_i128i128_L9_fortest25_S0;
        end
      endcase
    end
  end
endmodule

