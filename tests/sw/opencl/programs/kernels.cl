/* Kernels whose bytes must equal pocl's. Each takes 4096 random words, in a grid of 4096 work-items
 * with groups of 128, unless kernels.py says otherwise. */
#define KERNEL(name) kernel void name(global uint* out, global const uint* in)
#define ID get_global_id(0)
#define ITEM get_local_id(0)
#define SYNC barrier(CLK_LOCAL_MEM_FENCE)

KERNEL(collatz) {
  ulong n = in[ID] % 100000 + 1;
  uint steps = 0;
  for (; n != 1; ++steps) n = n % 2 ? 3 * n + 1 : n / 2;
  out[ID] = steps;
}

KERNEL(nested_exits) {
  uint sum = 0;
  for (uint i = 0; i < in[ID] % 13; ++i) {
    if (in[(ID + i) % 4096] & 1) continue;
    for (uint j = i; j < 20; ++j) {
      const uint word = in[(ID * 7 + j) % 4096];
      if (word % 97 == 0) goto done;
      if (word % 5 == 0) break;
      if (word % 211 == 0) return;
      sum = sum * 31 + word;
    }
  }
done:
  out[ID] = sum;
}

KERNEL(irreducible_loop) {
  uint x = in[ID], turns = 0;
  if (x & 1) goto second;
first:
  x = x * 5 + in[x % 4096];
  if (++turns > 20 || x % 7 == 0) goto done;
second:
  x ^= x >> 3;
  if (++turns < 30 && x % 11 != 0) goto first;
done:
  out[ID] = x + turns;
}

KERNEL(switches) {
  uint x = in[ID];
  for (int i = 0; i < 8; ++i) {
    switch (x % 9) {
      case 0: x += 17;
      case 1: x *= 3; break;
      case 2: x = rotate(x, 7u); break;
      case 4: x ^= in[x % 4096]; continue;
      case 7: x -= i; break;
      default: x = x / 3 + 1;
    }
    x += 0x9E3779B9;
  }
  out[ID] = x;
}

KERNEL(private_sort) {
  uint words[24];
  uchar bytes[7] = {3, 1, 4, 1, 5, 9, 2};
  for (int i = 0; i < 24; ++i) {
    int j = i;
    for (; j > 0 && words[j - 1] > in[(ID + i) % 4096]; --j) words[j] = words[j - 1];
    words[j] = in[(ID + i) % 4096];
    bytes[words[j] % 7] += i;
  }
  out[ID] = words[in[ID] % 24] + bytes[in[ID] % 7];
}

KERNEL(bitonic_sort) {
  local uint words[128];
  words[ITEM] = in[ID];
  SYNC;
  for (uint size = 2; size <= 128; size *= 2) {
    for (uint step = size / 2; step > 0; step /= 2) {
      const uint other = ITEM ^ step;
      if (other > ITEM && (words[ITEM] > words[other]) == ((ITEM & size) == 0)) {
        const uint kept = words[ITEM];
        words[ITEM] = words[other];
        words[other] = kept;
      }
      SYNC;
    }
  }
  out[ID] = words[ITEM];
}

KERNEL(byte_scan) {
  local uchar sums[2][128];
  int side = 0;
  sums[0][ITEM] = in[ID];
  for (uint step = 1; step < 128; step *= 2, side ^= 1) {
    SYNC;
    sums[side ^ 1][ITEM] = sums[side][ITEM] + (ITEM >= step ? sums[side][ITEM - step] : 0);
  }
  out[ID] = sums[side][ITEM];
}

KERNEL(atomics) {
  local uint bins[16];
  local int lowest;
  if (ITEM < 16) bins[ITEM] = 0;
  if (ITEM == 0) lowest = INT_MAX;
  SYNC;
  atomic_inc(&bins[in[ID] % 16]);
  atomic_min(&lowest, (int)in[ID]);
  SYNC;
  if (ITEM < 16) atomic_add(&out[ITEM], bins[ITEM]);
  atomic_xor(&out[16], in[ID]);
  atomic_max(&out[17], in[ID]);
  atomic_or(&out[18], 1u << in[ID] % 20);
  atomic_sub(&out[19], in[ID]);
  atomic_dec(&out[20]);
  atomic_and(&out[21], in[ID] | 0xF0F0);
  for (uint old = out[22], seen; (seen = atomic_cmpxchg(&out[22], old, old + in[ID])) != old;) old = seen;
  out[100 + get_group_id(0)] = lowest;
}

typedef struct {
  char tag;
  short2 pair;
  ulong wide;
  float3 point;
  uchar tail[5];
} record;

__attribute__((noinline)) record changed(record r, uint word, uint* count) {
  r.tag -= word;
  r.pair = r.pair.yx + (short)(word & 255);
  r.wide = r.wide * word + r.tail[word % 5]++;
  r.point = r.point.zxy + (float)(word % 64);
  ++*count;
  return r;
}

__attribute__((noinline)) short8 widened(uchar3 a, char b) {
  return (short8)(convert_short3(a), b, -b, 1, 2, 3);
}

KERNEL(calls) {
  record r = {1, (short2)(2, 3), 4, (float3)(5, 6, 7), {8, 9}};
  uint count = 0;
  for (uint i = 0; i < in[ID] % 5; ++i) r = changed(r, in[(ID + i) % 4096], &count);
  const short8 s = widened(as_uchar4(in[ID]).xyz, r.tag);
  out[ID] = r.tag + r.pair.x * 3 + (r.wide >> 9) + (uint)r.point.y + r.tail[1] + count + s.s1 * s.s4;
}

constant char first_text[] = "simulated", second_text[] = "hardware!";
constant char* constant texts[] = {first_text, second_text + 1};
constant struct {
  short key;
  double value;
} entries[] = {{-1, 0.5}, {7, 3e5}, {300, 12.25}};

KERNEL(constants) {
  out[ID] = texts[in[ID] & 1][in[ID] % 7] * entries[in[ID] % 3].key + (uint)entries[ID % 3].value;
}

constant short3 triples[] = {(short3)(1, 2, 3), (short3)(4), (short3)(0), (short3)(7, 8, 9)};
constant struct {
  uchar3 colour;
  char name[14];
  float3 point;
} labelled[] = {{(uchar3)(1, 2, 3), "<3 x \"%union.", (float3)(4, 5, 6)}, {(uchar3)(7), "b", (float3)(8)}};

KERNEL(constant_triples) {
  out[ID] = triples[in[ID] % 4].y + 10 * labelled[ID % 2].name[in[ID] % 12] + labelled[ID % 2].point.z;
}

KERNEL(rotations) {
  const uint x = in[ID], n = in[4095 - ID];
  out[ID] = (x >> (n & 31) | x << (-n & 31)) + rotate(x, n >> 9) + (rotate(upsample(x, n), (ulong)x) >> 20);
}

KERNEL(selected_pointers) {
  local uint even[128], odd[128];
  local uint* own = in[ID] & 1 ? odd : even;
  even[ITEM] = odd[ITEM] = 0;
  own[ITEM] = in[ID];
  global const uint* from = in[ID] & 2 ? in : out;
  out[ID] = even[ITEM] + 3 * odd[ITEM] + from[ID];
}

KERNEL(vectors) {
  const uchar16 a = vload16(0, (global const uchar*)in + ID);
  const uchar16 b = shuffle2(a, a.sFEDCBA9876543210, a.s1032547698BADCFE);
  const ushort8 c = upsample(b.even, b.odd) >> convert_ushort8(a.lo);
  const int4 d = select(as_int4(c), as_int4(b), as_int4(a));
  const ulong2 e = as_ulong2(d) * as_ulong2(a).yx;
  out[ID] = (e.x >> 17) + e.y + any(d) + 2 * all(d) + shuffle(d, as_uint2(e.x)).y;
}

/* The compiler loads all of a neighbour's vector, although its last element is not used. */
KERNEL(parts_of_vectors) {
  local uint4 points[128];
  points[ITEM] = (uint4)(in[ID], ID, 1, 0);
  SYNC;
  const uint3 other = points[in[ID] % 128].xyz;
  points[ITEM].w = other.x + other.y * other.z;
  SYNC;
  out[ID] = points[127 - ITEM].w + mad_hi((uchar)in[ID], (uchar)255, (uchar)ID) +
            mad_hi((short2){in[ID], 1}, (short2)(-300), (short2)(7)).x + ldexp((float2){1, 2}, 2).y;
}

KERNEL(halves) {
  local ushort stored[128];
  const float value = vload_half(ID, (global const half*)in);
  vstore_half(isnan(value) ? 1 : value * 1.37f, ITEM, (local half*)stored);
  out[ID] = stored[ITEM] ^ (isnan(value) ? 0 : as_uint(value));
}

KERNEL(geometry) {
  const float4 a = convert_float4(as_char4(in[ID])), b = convert_float4(as_uchar4(in[4095 - ID]));
  const float4 c = cross(a, b) + mix(a, b, 0.25f) + clamp(a, -9.0f, 50.0f) + mad(a, b, a);
  out[ID] = (int)(4 * (dot(a, b) + c.x + c.y + c.z)) + (int)length((float2)(3, 4) * a.x / 4 + 0.0f * b.x);
}

KERNEL(group_copies) {
  local uint staged[128];
  event_t event = async_work_group_strided_copy(staged, in + get_group_id(0), 128, 32, 0);
  wait_group_events(1, &event);
  const uint other = staged[127 - ITEM];
  SYNC;
  staged[ITEM] = other + ITEM;
  SYNC;
  event = async_work_group_copy(out + 128 * get_group_id(0), staged, 128, 0);
  wait_group_events(1, &event);
}

/* A grid of 64 x 64, in groups of 16 x 16. */
KERNEL(matrix_product) {
  local uint a[16][16], b[16][17];
  const size_t x = get_local_id(0), y = get_local_id(1);
  uint sum = 0;
  for (size_t tile = 0; tile < 64; tile += 16) {
    a[y][x] = in[get_global_id(1) * 64 + tile + x];
    b[x][y] = in[(tile + y) * 64 + ID];
    SYNC;
    for (size_t k = 0; k < 16; ++k) sum += a[y][k] * b[x][k];
    SYNC;
  }
  out[get_global_id(1) * 64 + ID] = sum;
}

/* A grid of 10 x 9 x 14 with an offset, in groups of 5 x 3 x 7. */
KERNEL(work_item_functions) {
  uint at = 0, hash = get_work_dim();
  for (uint d = 0; d < get_work_dim(); ++d) {
    at = at * get_global_size(d) + get_global_id(d) - get_global_offset(d);
    hash = hash * 31 + get_local_id(d) + 11 * get_group_id(d) + 101 * get_num_groups(d);
    hash = hash * 31 + get_local_size(d) + 7 * get_global_id(d);
  }
  out[at] = hash;
}

/* 2^19 work-items, so that groups run on several threads, and only some are timed. */
KERNEL(large_grid) {
  uint x = in[ID % 4096] + ID;
  for (uint i = 0; i < ID % 19; ++i) x = x * 1664525 + in[x % 4096];
  out[ID] = x;
}
