/* AES in counter mode, one work-item for each 16-byte block: a byte-wise port of FIPS 197, with the
 * S-box and the round keys in constant memory. The setting gpu.kernel chooses one of the last two.
 *
 * This code makes the GPU model's bytes. It has no say in the model's time, which comes from the
 * profile alone. */

__constant uchar sbox[256] = {
    0x63, 0x7c, 0x77, 0x7b, 0xf2, 0x6b, 0x6f, 0xc5, 0x30, 0x01, 0x67, 0x2b, 0xfe, 0xd7, 0xab, 0x76,
    0xca, 0x82, 0xc9, 0x7d, 0xfa, 0x59, 0x47, 0xf0, 0xad, 0xd4, 0xa2, 0xaf, 0x9c, 0xa4, 0x72, 0xc0,
    0xb7, 0xfd, 0x93, 0x26, 0x36, 0x3f, 0xf7, 0xcc, 0x34, 0xa5, 0xe5, 0xf1, 0x71, 0xd8, 0x31, 0x15,
    0x04, 0xc7, 0x23, 0xc3, 0x18, 0x96, 0x05, 0x9a, 0x07, 0x12, 0x80, 0xe2, 0xeb, 0x27, 0xb2, 0x75,
    0x09, 0x83, 0x2c, 0x1a, 0x1b, 0x6e, 0x5a, 0xa0, 0x52, 0x3b, 0xd6, 0xb3, 0x29, 0xe3, 0x2f, 0x84,
    0x53, 0xd1, 0x00, 0xed, 0x20, 0xfc, 0xb1, 0x5b, 0x6a, 0xcb, 0xbe, 0x39, 0x4a, 0x4c, 0x58, 0xcf,
    0xd0, 0xef, 0xaa, 0xfb, 0x43, 0x4d, 0x33, 0x85, 0x45, 0xf9, 0x02, 0x7f, 0x50, 0x3c, 0x9f, 0xa8,
    0x51, 0xa3, 0x40, 0x8f, 0x92, 0x9d, 0x38, 0xf5, 0xbc, 0xb6, 0xda, 0x21, 0x10, 0xff, 0xf3, 0xd2,
    0xcd, 0x0c, 0x13, 0xec, 0x5f, 0x97, 0x44, 0x17, 0xc4, 0xa7, 0x7e, 0x3d, 0x64, 0x5d, 0x19, 0x73,
    0x60, 0x81, 0x4f, 0xdc, 0x22, 0x2a, 0x90, 0x88, 0x46, 0xee, 0xb8, 0x14, 0xde, 0x5e, 0x0b, 0xdb,
    0xe0, 0x32, 0x3a, 0x0a, 0x49, 0x06, 0x24, 0x5c, 0xc2, 0xd3, 0xac, 0x62, 0x91, 0x95, 0xe4, 0x79,
    0xe7, 0xc8, 0x37, 0x6d, 0x8d, 0xd5, 0x4e, 0xa9, 0x6c, 0x56, 0xf4, 0xea, 0x65, 0x7a, 0xae, 0x08,
    0xba, 0x78, 0x25, 0x2e, 0x1c, 0xa6, 0xb4, 0xc6, 0xe8, 0xdd, 0x74, 0x1f, 0x4b, 0xbd, 0x8b, 0x8a,
    0x70, 0x3e, 0xb5, 0x66, 0x48, 0x03, 0xf6, 0x0e, 0x61, 0x35, 0x57, 0xb9, 0x86, 0xc1, 0x1d, 0x9e,
    0xe1, 0xf8, 0x98, 0x11, 0x69, 0xd9, 0x8e, 0x94, 0x9b, 0x1e, 0x87, 0xe9, 0xce, 0x55, 0x28, 0xdf,
    0x8c, 0xa1, 0x89, 0x0d, 0xbf, 0xe6, 0x42, 0x68, 0x41, 0x99, 0x2d, 0x0f, 0xb0, 0x54, 0xbb, 0x16,
};

uchar doubled(uchar x) {
  return (x << 1) ^ ((x >> 7) * 0x1b);
}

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
      rcon = doubled(rcon);
    }
    vstore4(word ^ vload4(0, keys + i - key_bytes), 0, keys + i);
  }
}

void mix_column(uchar* a) {
  const uchar first = a[0];
  const uchar all = a[0] ^ a[1] ^ a[2] ^ a[3];
  a[0] ^= all ^ doubled(a[0] ^ a[1]);
  a[1] ^= all ^ doubled(a[1] ^ a[2]);
  a[2] ^= all ^ doubled(a[2] ^ a[3]);
  a[3] ^= all ^ doubled(a[3] ^ first);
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
