/* The kernels of gpu.toml, written from the descriptions in its sources. */

/* ---- Peak rates. Each multiply-add waits for the one before. */

#define TWO(x, y) x = y * x + y, y = x * y + x;
#define EIGHT(x, y) TWO(x, y) TWO(x, y) TWO(x, y) TWO(x, y)
#define MULTIPLY_ADD(name, T, first, rounds)                           \
  kernel void name(global T* out) {                                    \
    T x = first;                                                       \
    T y = (T)get_local_id(0);                                          \
    _Pragma("unroll 4") for (int i = 0; i < rounds; ++i) {             \
      EIGHT(x, y) EIGHT(x, y)                                          \
    }                                                                  \
    out[get_global_id(0)] = y;                                         \
  }
MULTIPLY_ADD(peak_float, float, get_num_groups(0), 128)
MULTIPLY_ADD(peak_float4, float4, (float4)(0, 1, 2, 3) + get_num_groups(0), 32)
MULTIPLY_ADD(peak_double, double, get_num_groups(0), 128)

kernel void peak_int(global uint* out) {
  uint x = get_num_groups(0);
  uint y = get_local_id(0);
#pragma unroll 4
  for (int i = 0; i < 1024; ++i) {
    x = y * x + get_global_size(0);
    y = x * y + get_global_size(0);
  }
  out[get_global_id(0)] = y;
}

/* A work-item adds 16 values that lie a work-group apart. */
#define LOADS(name, T, total)                                                     \
  kernel void name(global const T* in, global float* out) {                       \
    const size_t first = 16 * get_group_id(0) * get_local_size(0) + get_local_id(0); \
    T s = 0;                                                                      \
    for (int i = 0; i < 16; ++i) s += in[first + i * get_local_size(0)];          \
    out[get_global_id(0)] = total;                                                \
  }
LOADS(load_float, float, s)
LOADS(load_float4, float4, dot(s, 1))
LOADS(load_float16, float16, dot(s.lo.lo + s.lo.hi + s.hi.lo + s.hi.hi, 1))

/* ---- A group of 32 x 8 moves a 32 x 32 tile of a square matrix. */

#define TILE_PROLOGUE                                                  \
  const int width = get_global_size(0);                                \
  const int column = get_local_id(0), row = get_local_id(1);           \
  const int left = 32 * get_group_id(0), top = 32 * get_group_id(1);
#define EACH_ROW for (int r = row, i = 0; i < 4; ++i, r += 8)

kernel void copy(global const float* in, global float* out) {
  TILE_PROLOGUE
  EACH_ROW out[(top + r) * width + left + column] = in[(top + r) * width + left + column];
}

kernel void copy_tile(global const float* in, global float* out) {
  local float tile[32][32];
  TILE_PROLOGUE
  EACH_ROW tile[r][column] = in[(top + r) * width + left + column];
  barrier(CLK_LOCAL_MEM_FENCE);
  EACH_ROW out[(top + r) * width + left + column] = tile[r][column];
}

kernel void transpose_directly(global const float* in, global float* out) {
  TILE_PROLOGUE
  EACH_ROW out[(left + column) * width + top + r] = in[(top + r) * width + left + column];
}

#define TRANSPOSE(name, pitch)                                          \
  kernel void name(global const float* in, global float* out) {         \
    local float tile[32][pitch];                                        \
    TILE_PROLOGUE                                                       \
    EACH_ROW tile[r][column] = in[(top + r) * width + left + column];   \
    barrier(CLK_LOCAL_MEM_FENCE);                                       \
    EACH_ROW out[(left + r) * width + top + column] = tile[column][r];  \
  }
TRANSPOSE(transpose_tile, 32)
TRANSPOSE(transpose_padded_tile, 33)

/* ---- Sums */

kernel void add_matrices(global const float* a, global const float* b, global float* sum) {
  const size_t x = get_global_id(0), y = get_global_id(1);
  const size_t at = y * get_global_size(0) + x;
  if (x < get_global_size(0) && y < get_global_size(1)) sum[at] = a[at] + b[at];
}

void add_halves(global int* part, global int* sums) {
  const size_t item = get_local_id(0);
  for (size_t rest = get_local_size(0) / 2; rest > 0; rest /= 2) {
    if (item < rest) part[item] += part[item + rest];
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
  if (item == 0) sums[get_group_id(0)] = part[0];
}

kernel void reduce(global int* data, global int* sums) {
  add_halves(data + get_group_id(0) * get_local_size(0), sums);
}

kernel void reduce_by_four(global int* data, global int* sums) {
  const size_t items = get_local_size(0), item = get_local_id(0);
  global int* part = data + 4 * get_group_id(0) * items;
  part[item] += part[item + items] + part[item + 2 * items] + part[item + 3 * items];
  barrier(CLK_GLOBAL_MEM_FENCE);
  add_halves(part, sums);
}

/* ---- The look-ups and accesses of AES-128, with its four tables in local memory. The time does not
 * depend on the tables' values as long as they look random, so a hash fills them. */

uint hash(uint x) {
  x *= 0x9E3779B1;
  return (x ^ x >> 15) * 0x85EBCA6B;
}

kernel void aes_local_tables(global uint4* blocks, constant uint4* keys) {
  local uint table[4][256];
  for (uint i = get_local_id(0); i < 1024; i += get_local_size(0)) table[i / 256][i % 256] = hash(i);
  barrier(CLK_LOCAL_MEM_FENCE);
  uint4 s = blocks[get_global_id(0)] ^ keys[0] ^ (uint4)(1, 3, 5, 7) * hash(get_global_id(0));
#define COLUMN(a, b, c, d) \
  table[0][a & 255] ^ table[1][b >> 8 & 255] ^ table[2][c >> 16 & 255] ^ table[3][d >> 24]
#pragma unroll
  for (int round = 1; round <= 10; ++round) {
    s = keys[round] ^ (uint4)(COLUMN(s.x, s.y, s.z, s.w), COLUMN(s.y, s.z, s.w, s.x),
                              COLUMN(s.z, s.w, s.x, s.y), COLUMN(s.w, s.x, s.y, s.z));
  }
  blocks[get_global_id(0)] = s;
}
