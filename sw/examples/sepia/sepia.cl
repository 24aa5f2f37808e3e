/* Gives RGBA pixels a sepia tone, as sepia.v does. docs/gpu-tutorial.md makes it faster.
 * Run it with --item-bytes 64, so that each work-item has 16 pixels. */
#define PIXELS 16

/* The weights are in 256ths. */
uchar weighted(uchar4 pixel, uint r, uint g, uint b) {
  return min((pixel.x * r + pixel.y * g + pixel.z * b) >> 8, 255u);
}

kernel void sepia(global const uchar* in, global uchar* out, uint bytes) {
  for (uint i = 0; i < PIXELS; ++i) {
    const size_t n = get_global_id(0) * PIXELS + i;
    if (n >= bytes / 4) break;
    const uchar4 p = ((global const uchar4*)in)[n];
    const uchar4 toned =
        (uchar4)(weighted(p, 101, 197, 48), weighted(p, 89, 176, 43), weighted(p, 70, 137, 34), p.w);
    ((global uchar4*)out)[n] = toned;
  }

  /* Bytes that do not fill a pixel are copied. */
  if (get_global_id(0) == 0) {
    for (uint at = bytes / 4 * 4; at < bytes; ++at) out[at] = in[at];
  }
}
