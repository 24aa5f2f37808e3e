/* AES in counter mode, one work-item for each 16-byte block. The setting gpu.kernel chooses among
 * the kernels named aes_ctr_*: two byte-wise ports of FIPS 197, and one that works on whole columns.
 *
 * This code computes the GPU model's output. With gpu.timing = executed it also gives the time. */

#define SBOX(F) \
  F(63) F(7c) F(77) F(7b) F(f2) F(6b) F(6f) F(c5) F(30) F(01) F(67) F(2b) F(fe) F(d7) F(ab) F(76) \
  F(ca) F(82) F(c9) F(7d) F(fa) F(59) F(47) F(f0) F(ad) F(d4) F(a2) F(af) F(9c) F(a4) F(72) F(c0) \
  F(b7) F(fd) F(93) F(26) F(36) F(3f) F(f7) F(cc) F(34) F(a5) F(e5) F(f1) F(71) F(d8) F(31) F(15) \
  F(04) F(c7) F(23) F(c3) F(18) F(96) F(05) F(9a) F(07) F(12) F(80) F(e2) F(eb) F(27) F(b2) F(75) \
  F(09) F(83) F(2c) F(1a) F(1b) F(6e) F(5a) F(a0) F(52) F(3b) F(d6) F(b3) F(29) F(e3) F(2f) F(84) \
  F(53) F(d1) F(00) F(ed) F(20) F(fc) F(b1) F(5b) F(6a) F(cb) F(be) F(39) F(4a) F(4c) F(58) F(cf) \
  F(d0) F(ef) F(aa) F(fb) F(43) F(4d) F(33) F(85) F(45) F(f9) F(02) F(7f) F(50) F(3c) F(9f) F(a8) \
  F(51) F(a3) F(40) F(8f) F(92) F(9d) F(38) F(f5) F(bc) F(b6) F(da) F(21) F(10) F(ff) F(f3) F(d2) \
  F(cd) F(0c) F(13) F(ec) F(5f) F(97) F(44) F(17) F(c4) F(a7) F(7e) F(3d) F(64) F(5d) F(19) F(73) \
  F(60) F(81) F(4f) F(dc) F(22) F(2a) F(90) F(88) F(46) F(ee) F(b8) F(14) F(de) F(5e) F(0b) F(db) \
  F(e0) F(32) F(3a) F(0a) F(49) F(06) F(24) F(5c) F(c2) F(d3) F(ac) F(62) F(91) F(95) F(e4) F(79) \
  F(e7) F(c8) F(37) F(6d) F(8d) F(d5) F(4e) F(a9) F(6c) F(56) F(f4) F(ea) F(65) F(7a) F(ae) F(08) \
  F(ba) F(78) F(25) F(2e) F(1c) F(a6) F(b4) F(c6) F(e8) F(dd) F(74) F(1f) F(4b) F(bd) F(8b) F(8a) \
  F(70) F(3e) F(b5) F(66) F(48) F(03) F(f6) F(0e) F(61) F(35) F(57) F(b9) F(86) F(c1) F(1d) F(9e) \
  F(e1) F(f8) F(98) F(11) F(69) F(d9) F(8e) F(94) F(9b) F(1e) F(87) F(e9) F(ce) F(55) F(28) F(df) \
  F(8c) F(a1) F(89) F(0d) F(bf) F(e6) F(42) F(68) F(41) F(99) F(2d) F(0f) F(b0) F(54) F(bb) F(16)

#define DOUBLED(x) ((((x) << 1) ^ (((x) >> 7) * 0x1b)) & 0xff)

#define AS_BYTE(hex) 0x##hex,
__constant uchar sbox[256] = {SBOX(AS_BYTE)};

/* Run by one work-item. `keys` holds the key on entry, and every round key on return. */
__kernel void expand_key(__global uchar* keys, uint key_bytes) {
  const uint total = 16 * (key_bytes / 4 + 7);
  uchar rcon = 1;
  for (uint i = key_bytes; i < total; i += 4) {
    uchar4 word = vload4(0, keys + i - 4);
    const uint column = i % key_bytes;
    if (column == 0 || (key_bytes == 32 && column == 16)) {
      word = (uchar4)(sbox[word.x], sbox[word.y], sbox[word.z], sbox[word.w]);
    }
    if (column == 0) {
      word = word.yzwx;
      word.x ^= rcon;
      rcon = DOUBLED(rcon);
    }
    vstore4(word ^ vload4(0, keys + i - key_bytes), 0, keys + i);
  }
}

void mix_column(uchar* a) {
  const uchar first = a[0];
  const uchar all = a[0] ^ a[1] ^ a[2] ^ a[3];
  a[0] ^= all ^ DOUBLED(a[0] ^ a[1]);
  a[1] ^= all ^ DOUBLED(a[1] ^ a[2]);
  a[2] ^= all ^ DOUBLED(a[2] ^ a[3]);
  a[3] ^= all ^ DOUBLED(a[3] ^ first);
}

/* Leaves the key stream of a launch's `block` in `state`. */
void key_stream(uchar* state, size_t block, __constant uchar* keys, uint rounds,
                ulong counter_high, ulong counter_low) {
  const ulong low = counter_low + block;
  const ulong high = counter_high + (low < counter_low ? 1 : 0);
#pragma unroll
  for (int i = 0; i < 8; ++i) {
    state[i] = (uchar)(high >> (56 - 8 * i)) ^ keys[i];
    state[8 + i] = (uchar)(low >> (56 - 8 * i)) ^ keys[8 + i];
  }

  for (uint round = 1; round <= rounds; ++round) {
    uchar next[16];
#pragma unroll
    for (int i = 0; i < 16; ++i) next[i] = sbox[state[(5 * i) % 16]]; /* SubBytes, ShiftRows */
    if (round < rounds) {
#pragma unroll
      for (int i = 0; i < 16; i += 4) mix_column(next + i);
    }
#pragma unroll
    for (int i = 0; i < 16; ++i) state[i] = next[i] ^ keys[16 * round + i];
  }
}

/* Each work-item reads and writes its own block in global memory. */
__kernel void aes_ctr_plain(__global uchar* data, uint blocks, __constant uchar* keys, uint rounds,
                            ulong counter_high, ulong counter_low) {
  const size_t block = get_global_id(0);
  if (block >= blocks) return; /* the last work-group may be only partly used */

  uchar state[16];
  key_stream(state, block, keys, rounds, counter_high, counter_low);
#pragma unroll
  for (int i = 0; i < 16; ++i) data[16 * block + i] ^= state[i];
}

/* A work-group moves its blocks to local memory and back together. Neighbouring work-items take
 * neighbouring words, so that a GPU can coalesce their accesses. */
__kernel void aes_ctr_staged(__global uint* data, uint blocks, __constant uchar* keys, uint rounds,
                             ulong counter_high, ulong counter_low) {
  __local uint staged[4 * LARGEST_WORK_GROUP];
  const size_t items = get_local_size(0);
  const size_t first = get_group_id(0) * items;
  const size_t words = 4 * min(items, blocks - first);
  __global uint* own = data + 4 * first;

  for (size_t word = get_local_id(0); word < words; word += items) staged[word] = own[word];
  barrier(CLK_LOCAL_MEM_FENCE);

  if (get_global_id(0) < blocks) {
    uchar state[16];
    key_stream(state, get_global_id(0), keys, rounds, counter_high, counter_low);
    __local uchar* block = (__local uchar*)staged + 16 * get_local_id(0);
#pragma unroll
    for (int i = 0; i < 16; ++i) block[i] ^= state[i];
  }
  barrier(CLK_LOCAL_MEM_FENCE);

  for (size_t word = get_local_id(0); word < words; word += items) own[word] = staged[word];
}

/* What a byte of each row gives its column after SubBytes and MixColumns. Row 0 is the low byte. */
#define COLUMN(r0, r1, r2, r3) (r0) | (r1) << 8 | (r2) << 16 | (uint)(r3) << 24,
#define TRIPLED(x) (DOUBLED(x) ^ (x))
#define FROM_ROW_0(hex) COLUMN(DOUBLED(0x##hex), 0x##hex, 0x##hex, TRIPLED(0x##hex))
#define FROM_ROW_1(hex) COLUMN(TRIPLED(0x##hex), DOUBLED(0x##hex), 0x##hex, 0x##hex)
#define FROM_ROW_2(hex) COLUMN(0x##hex, TRIPLED(0x##hex), DOUBLED(0x##hex), 0x##hex)
#define FROM_ROW_3(hex) COLUMN(0x##hex, 0x##hex, TRIPLED(0x##hex), DOUBLED(0x##hex))
__constant uint mixed[4][256] = {
    {SBOX(FROM_ROW_0)}, {SBOX(FROM_ROW_1)}, {SBOX(FROM_ROW_2)}, {SBOX(FROM_ROW_3)}};

/* A column after a round, from the four columns that ShiftRows takes its rows from. */
uint round_column(uint a, uint b, uint c, uint d) {
  return mixed[0][a & 0xff] ^ mixed[1][b >> 8 & 0xff] ^ mixed[2][c >> 16 & 0xff] ^ mixed[3][d >> 24];
}
uint last_round_column(uint a, uint b, uint c, uint d) {
  return sbox[a & 0xff] | sbox[b >> 8 & 0xff] << 8 | sbox[c >> 16 & 0xff] << 16 |
         (uint)sbox[d >> 24] << 24;
}

uint reversed(uint word) {
  return word >> 24 | (word >> 8 & 0xff00) | (word << 8 & 0xff0000) | word << 24;
}

/* A round is 16 look-ups in those tables. It needs a little-endian device. */
__kernel void aes_ctr_tables(__global uint4* data, uint blocks, __constant uint* keys, uint rounds,
                             ulong counter_high, ulong counter_low) {
  const size_t block = get_global_id(0);
  if (block >= blocks) return;

  const ulong low = counter_low + block;
  const ulong high = counter_high + (low < counter_low ? 1 : 0);
  uint a = reversed(high >> 32) ^ keys[0];
  uint b = reversed(high) ^ keys[1];
  uint c = reversed(low >> 32) ^ keys[2];
  uint d = reversed(low) ^ keys[3];
  for (uint round = 1; round < rounds; ++round) {
    keys += 4;
    const uint next_a = round_column(a, b, c, d) ^ keys[0];
    const uint next_b = round_column(b, c, d, a) ^ keys[1];
    const uint next_c = round_column(c, d, a, b) ^ keys[2];
    const uint next_d = round_column(d, a, b, c) ^ keys[3];
    a = next_a, b = next_b, c = next_c, d = next_d;
  }
  data[block] ^= vload4(1, keys) ^
                 (uint4)(last_round_column(a, b, c, d), last_round_column(b, c, d, a),
                         last_round_column(c, d, a, b), last_round_column(d, a, b, c));
}
