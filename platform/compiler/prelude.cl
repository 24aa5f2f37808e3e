/* Included before every OpenCL program. It supplies the functions that libclc lacks, and replaces
 * those for which Fermi has an instruction. Each is expanded at its call, so that its cost is
 * attributed to the caller's line. */
#define RC1000_INLINE static inline __attribute__((always_inline, nodebug, overloadable))

/* A launch puts its global offset and its dimensions in these special registers. */
#define RC1000_SPECIAL(name) ({ uint value; __asm__("mov.u32 %0, %%" name ";" : "=r"(value)); value; })
RC1000_INLINE uint __rc1000_work_dim(void) { return RC1000_SPECIAL("envreg3"); }
RC1000_INLINE size_t __rc1000_global_offset(uint d) {
  return d == 0 ? RC1000_SPECIAL("envreg0") : d == 1 ? RC1000_SPECIAL("envreg1")
       : d == 2 ? RC1000_SPECIAL("envreg2") : 0;
}
RC1000_INLINE size_t __rc1000_local_size(uint d) { return d < 3 ? get_local_size(d) : 1; }
RC1000_INLINE size_t __rc1000_num_groups(uint d) { return d < 3 ? get_num_groups(d) : 1; }
RC1000_INLINE size_t __rc1000_global_size(uint d) { return d < 3 ? get_global_size(d) : 1; }
RC1000_INLINE size_t __rc1000_global_id(uint d) {
  return get_group_id(d) * get_local_size(d) + get_local_id(d) + __rc1000_global_offset(d);
}
#define get_work_dim __rc1000_work_dim
#define get_global_offset __rc1000_global_offset
#define get_local_size __rc1000_local_size
#define get_num_groups __rc1000_num_groups
#define get_global_size __rc1000_global_size
#define get_global_id __rc1000_global_id

/* Defines a function of one, two or three arguments for every vector of a type. */
#define RC1000_ONE(f, T, low, high) RC1000_INLINE T f(T a) { return (T)(f(a.low), f(a.high)); }
#define RC1000_TWO(f, T, low, high) \
  RC1000_INLINE T f(T a, T b) { return (T)(f(a.low, b.low), f(a.high, b.high)); }
#define RC1000_THREE(f, T, low, high) \
  RC1000_INLINE T f(T a, T b, T c) { return (T)(f(a.low, b.low, c.low), f(a.high, b.high, c.high)); }
#define RC1000_VECTORS(DEFINE, f, T) \
  DEFINE(f, T##2, x, y) DEFINE(f, T##3, xy, z) DEFINE(f, T##4, lo, hi) DEFINE(f, T##8, lo, hi) \
  DEFINE(f, T##16, lo, hi)

#define RC1000_UNARY(name, T, result) \
  RC1000_INLINE T __rc1000_##name(T a) { return result; } \
  RC1000_VECTORS(RC1000_ONE, __rc1000_##name, T)
#define RC1000_BINARY(name, T, result) \
  RC1000_INLINE T __rc1000_##name(T a, T b) { return result; } \
  RC1000_VECTORS(RC1000_TWO, __rc1000_##name, T)
#define RC1000_TERNARY(name, T, result) \
  RC1000_INLINE T __rc1000_##name(T a, T b, T c) { return result; } \
  RC1000_VECTORS(RC1000_THREE, __rc1000_##name, T)
#define RC1000_APPROXIMATE(instruction, x) \
  ({ float r; __asm__(instruction ".approx.f32 %0, %1;" : "=f"(r) : "f"(x)); r; })

RC1000_UNARY(sin, float, RC1000_APPROXIMATE("sin", a))
RC1000_UNARY(cos, float, RC1000_APPROXIMATE("cos", a))
RC1000_UNARY(exp2, float, RC1000_APPROXIMATE("ex2", a))
RC1000_UNARY(log2, float, RC1000_APPROXIMATE("lg2", a))
RC1000_UNARY(sqrt, float, RC1000_APPROXIMATE("sqrt", a))
RC1000_UNARY(rsqrt, float, RC1000_APPROXIMATE("rsqrt", a))
RC1000_UNARY(recip, float, RC1000_APPROXIMATE("rcp", a))
RC1000_UNARY(exp, float, __rc1000_exp2(a * 0x1.715476p+0f))
RC1000_UNARY(exp10, float, __rc1000_exp2(a * 0x1.a934f0p+1f))
RC1000_UNARY(log, float, __rc1000_log2(a) * 0x1.62e430p-1f)
RC1000_UNARY(log10, float, __rc1000_log2(a) * 0x1.344136p-2f)
RC1000_UNARY(tan, float, __rc1000_sin(a) * __rc1000_recip(__rc1000_cos(a)))
RC1000_BINARY(divide, float, a * __rc1000_recip(b))
RC1000_BINARY(powr, float, __rc1000_exp2(b * __rc1000_log2(a)))
RC1000_UNARY(rsqrt, double, 1 / sqrt(a))
#define native_sin __rc1000_sin
#define native_cos __rc1000_cos
#define native_tan __rc1000_tan
#define native_exp __rc1000_exp
#define native_exp2 __rc1000_exp2
#define native_exp10 __rc1000_exp10
#define native_log __rc1000_log
#define native_log2 __rc1000_log2
#define native_log10 __rc1000_log10
#define native_sqrt __rc1000_sqrt
#define native_rsqrt __rc1000_rsqrt
#define native_recip __rc1000_recip
#define native_divide __rc1000_divide
#define native_powr __rc1000_powr
#define rsqrt __rc1000_rsqrt

/* Fermi multiplies 32 bits as fast as 24, and the result is defined only if the operands fit. */
RC1000_BINARY(mul24, int, (uint)a * b)
RC1000_BINARY(mul24, uint, a * b)
RC1000_TERNARY(mad24, int, (uint)a * b + c)
RC1000_TERNARY(mad24, uint, a * b + c)
#define mul24 __rc1000_mul24
#define mad24 __rc1000_mad24

#define RC1000_MAD_HI(T, U) \
  RC1000_TERNARY(mad_hi, T, (U)mul_hi(a, b) + (U)c) RC1000_TERNARY(mad_hi, U, mul_hi(a, b) + c)
RC1000_MAD_HI(char, uchar) RC1000_MAD_HI(short, ushort) RC1000_MAD_HI(int, uint) RC1000_MAD_HI(long, ulong)
#define mad_hi __rc1000_mad_hi

/* libclc's versions of these are wrong for some operands. */
RC1000_INLINE long __rc1000_wide_mad_sat(long a, long b, long c) {
  const ulong low = (ulong)a * b + c;
  const long high = mul_hi(a, b) + (c >> 63) + (low < (ulong)c);
  return high == (long)low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}
#define RC1000_SATURATING(T, U, least, most, signed_mad) \
  RC1000_BINARY(sub_sat, T, b < 0 ? (a > most + b ? most : a - b) : (a < least + b ? least : a - b)) \
  RC1000_BINARY(sub_sat, U, a > b ? a - b : 0) \
  RC1000_TERNARY(mad_sat, T, signed_mad) \
  RC1000_TERNARY(mad_sat, U, mad_sat(a, b, c))
RC1000_SATURATING(char, uchar, CHAR_MIN, CHAR_MAX, mad_sat(a, b, c))
RC1000_SATURATING(short, ushort, SHRT_MIN, SHRT_MAX, mad_sat(a, b, c))
RC1000_SATURATING(int, uint, INT_MIN, INT_MAX, convert_int_sat((long)a * b + c))
RC1000_SATURATING(long, ulong, LONG_MIN, LONG_MAX, __rc1000_wide_mad_sat(a, b, c))
#define sub_sat __rc1000_sub_sat
#define mad_sat __rc1000_mad_sat
#define RC1000_LDEXP(T, N) \
  RC1000_INLINE T __rc1000_ldexp(T a, N n) { return isfinite(a) ? ldexp(a, n) : a; }
#define RC1000_LDEXP_OF(T, n) RC1000_LDEXP(T##n, int) RC1000_LDEXP(T##n, int##n)
#define RC1000_EVERY_LDEXP(T) \
  RC1000_LDEXP(T, int) RC1000_LDEXP_OF(T, 2) RC1000_LDEXP_OF(T, 3) RC1000_LDEXP_OF(T, 4) \
  RC1000_LDEXP_OF(T, 8) RC1000_LDEXP_OF(T, 16)
RC1000_EVERY_LDEXP(float) RC1000_EVERY_LDEXP(double)
#define ldexp __rc1000_ldexp

/* clang 19 loads a vector of 16 bytes with one aligned instruction, whatever its alignment. */
#define RC1000_LOAD16_IN(space, T) \
  RC1000_INLINE T##16 __rc1000_vload16(size_t i, const space T* p) { \
    return (T##16)(vload8(2 * i, p), vload8(2 * i + 1, p)); \
  }
#define RC1000_LOAD16(T) \
  RC1000_LOAD16_IN(global, T) RC1000_LOAD16_IN(constant, T) RC1000_LOAD16_IN(local, T) \
  RC1000_LOAD16_IN(private, T)
RC1000_LOAD16(char) RC1000_LOAD16(uchar) RC1000_LOAD16(short) RC1000_LOAD16(ushort)
RC1000_LOAD16(int) RC1000_LOAD16(uint) RC1000_LOAD16(long) RC1000_LOAD16(ulong)
RC1000_LOAD16(float) RC1000_LOAD16(double)
#define vload16 __rc1000_vload16

#pragma OPENCL EXTENSION cl_khr_fp64 : enable
