// The integer, logic and move instructions. This file is compiled with -fwrapv.
//
// Fermi multiplies, shifts and converts on 16 of its lanes. It has no 64-bit integer instructions
// and no divider, so those costs are estimates of the sequences that replace them.
#include <algorithm>
#include <functional>
#include <limits>

#include "base/text.h"
#include "models/gpu/simt/arithmetic_table.h"

namespace rc1000::simt {
namespace {

using std::int16_t, std::int32_t, std::int64_t, std::int8_t;
using std::uint16_t, std::uint32_t, std::uint64_t, std::uint8_t;

template <typename T>
constexpr unsigned kBitsOf = 8 * sizeof(T);

template <typename T>
Cost integer_cost(Unit unit, uint8_t narrow_count, uint8_t wide_count) {
  return {unit, sizeof(T) == 8 ? wide_count : narrow_count};
}

// The low bits of these results depend only on the low bits of the operands, whatever their sign.
template <typename T>
void add_modular(ArithmeticTable& table, const std::string& types, const std::string& others) {
  const Cost simple = integer_cost<T>(Unit::kArithmetic, 1, 2);
  const Cost product = integer_cost<T>(Unit::kMultiplier, 1, 4);
  const auto narrow = [](Role role) { return sizeof(T) == 4 ? role : Role::kOther; };
  const std::string logical = types + (sizeof(T) == 4 ? " pred" : "");
  table.define<T, T>({"mov", logical + others, {}, Role::kMove}, std::identity{});
  table.define<T, T, T, uint32_t>({"selp", types + others, simple},
                                  [](T a, T b, uint32_t c) { return c != 0 ? a : b; });
  table.define<T, T, T>({"add", types, simple, narrow(Role::kAdd)}, std::plus{});
  table.define<T, T, T>({"sub", types, simple}, std::minus{});
  table.define<T, T>({"neg", types, {}}, std::negate{});
  table.define<T, T, T>({"mul.lo", types, product}, std::multiplies{});
  table.define<T, T, T, T>({"mad.lo", types, product}, [](T a, T b, T c) { return a * b + c; });
  table.define<T, T, T>({"and", logical, simple, narrow(Role::kMask)}, std::bit_and{});
  table.define<T, T, T>({"or", logical, simple}, std::bit_or{});
  table.define<T, T, T>({"xor", logical, simple}, std::bit_xor{});
  table.define<T, T>({"not", types, {}}, std::bit_not{});
}

template <typename T>
T bit_field(T word, uint32_t start, uint32_t length) {
  using Bits = std::make_unsigned_t<T>;
  start &= 0xFF;
  length &= 0xFF;
  const T shifted = start < kBitsOf<T> ? word >> start : word >> (kBitsOf<T> - 1) >> 1;
  const uint32_t unused = kBitsOf<T> - std::min(length, kBitsOf<T>);
  return length == 0 ? 0 : static_cast<T>(static_cast<Bits>(shifted) << unused) >> unused;
}

// The instructions that depend on the sign and the exact width. `Wide` is twice as wide.
template <typename T, typename Wide>
void add_exact(ArithmeticTable& table) {
  const std::string type = type_name<T>();
  const std::string with_bits = std::is_signed_v<T> ? type : type + " b" + type.substr(1) + " ";
  const Cost simple = integer_cost<T>(Unit::kArithmetic, 1, 2);
  const Cost shift = integer_cost<T>(Unit::kMultiplier, 1, 3);
  const Cost division = integer_cost<T>(Unit::kMultiplier, 14, 70);
  const Role shift_role = sizeof(T) == 8 ? Role::kOther : Role::kShift;

  table.define<T, T, uint32_t>({"shr", with_bits, shift, shift_role}, [](T a, uint32_t n) {
    return n < kBitsOf<T> ? a >> n : a >> (kBitsOf<T> - 1) >> 1;
  });
  table.define<T, T, T>({"min", type, simple}, [](T a, T b) { return std::min(a, b); });
  table.define<T, T, T>({"max", type, simple}, [](T a, T b) { return std::max(a, b); });
  table.define<uint32_t, T, T>({"setp.lt setp.lo", type, simple}, std::less{});
  table.define<uint32_t, T, T>({"setp.le setp.ls", type, simple}, std::less_equal{});
  table.define<uint32_t, T, T>({"setp.gt setp.hi", type, simple}, std::greater{});
  table.define<uint32_t, T, T>({"setp.ge setp.hs", type, simple}, std::greater_equal{});
  table.define_scalar<T, T, T>({"mul.hi", type, integer_cost<T>(Unit::kMultiplier, 1, 8)},
                               [](T a, T b) { return Wide{a} * b >> kBitsOf<T>; });
  // The hardware's division by zero gives all ones.
  table.define_scalar<T, T, T>({"div", type, division}, [](T a, T b) {
    return b == 0 ? ~T{0} : std::is_signed_v<T> && b == static_cast<T>(-1) ? -a : a / b;
  });
  table.define_scalar<T, T, T>({"rem", type, division}, [](T a, T b) {
    return b == 0 ? ~T{0} : std::is_signed_v<T> && b == static_cast<T>(-1) ? 0 : a % b;
  });
  if constexpr (sizeof(T) < 8) {
    const Cost product{Unit::kMultiplier, sizeof(T) / 2};
    table.define_scalar<Wide, T, T>({"mul.wide", type, product},
                                    [](T a, T b) { return Wide{a} * b; });
    table.define_scalar<Wide, T, T, Wide>({"mad.wide", type, product},
                                          [](T a, T b, Wide c) { return Wide{a} * b + c; });
  }
  if constexpr (sizeof(T) > 2) {
    table.define<T, T, uint32_t, uint32_t>(
        {"bfe", type, shift}, [](T a, uint32_t b, uint32_t c) { return bit_field(a, b, c); });
  }
  if constexpr (std::is_signed_v<T>) {
    table.define_scalar<T, T>({"abs", type, shift}, [](T a) { return a < 0 ? -a : a; });
  } else {
    const std::string all = with_bits + type_name<std::make_signed_t<T>>();
    table.define<uint32_t, T, T>({"setp.eq", all, simple}, std::equal_to{});
    table.define<uint32_t, T, T>({"setp.ne", all, simple}, std::not_equal_to{});
    table.define<T, T, uint32_t>({"shl", with_bits, shift, shift_role},
                                 [](T a, uint32_t n) { return n < kBitsOf<T> ? a << n : 0; });
  }
}

template <typename T>
void add_bit_operations(ArithmeticTable& table, const std::string& type) {
  const Cost cost = integer_cost<T>(Unit::kMultiplier, 1, 3);
  table.define_scalar<uint32_t, T>({"popc", type, cost}, [](T a) { return std::popcount(a); });
  table.define_scalar<uint32_t, T>({"clz", type, cost}, [](T a) { return std::countl_zero(a); });
  table.define_scalar<T, T>({"brev", type, cost}, [](T a) {
    T reversed = 0;
    for (unsigned bit = 0; bit < kBitsOf<T>; ++bit) reversed = reversed << 1 | (a >> bit & 1);
    return reversed;
  });
  table.define<T, T, T, uint32_t, uint32_t>({"bfi", type, cost},
                                            [](T field, T word, uint32_t start, uint32_t length) {
                                              start &= 0xFF;
                                              if (start >= kBitsOf<T>) return word;
                                              const T mask = bit_field(~T{0}, 0, length) << start;
                                              return (word & ~mask) | (field << start & mask);
                                            });
}

uint32_t permute_bytes(uint32_t low, uint32_t high, uint32_t selectors) {
  uint32_t result = 0;
  for (unsigned place = 0; place < 4; ++place, selectors >>= 4) {
    const uint32_t byte = ((selectors & 4) != 0 ? high : low) >> 8 * (selectors & 3) & 0xFF;
    result |= ((selectors & 8) != 0 ? (byte >> 7) * 0xFF : byte) << 8 * place;
  }
  return result;
}

// A register is at least as wide as its type, so narrowing is free. Widening is usually folded into
// the load or the instruction before it.
template <typename From>
void add_conversions_from(ArithmeticTable& table) {
  const std::string type = type_name<From>();
  const Cost extension{std::is_signed_v<From> && sizeof(From) < 8 ? Unit::kMultiplier
                                                                  : Unit::kNone};
  const auto same = [](From a) { return a; };
  table.define_scalar<uint8_t, From>({"cvt.u8", type, {}}, same);
  table.define_scalar<int8_t, From>({"cvt.s8", type, {}}, same);
  table.define_scalar<uint16_t, From>({"cvt.u16", type, {}}, same);
  table.define_scalar<int16_t, From>({"cvt.s16", type, sizeof(From) < 2 ? extension : Cost{}},
                                     same);
  table.define_scalar<uint32_t, From>(
      {"cvt.u32 cvt.s32", type, sizeof(From) < 4 ? extension : Cost{}}, same);
  table.define_scalar<uint64_t, From>({"cvt.u64 cvt.s64", type, extension}, same);
}

// The decoder makes these from a `mov` that has a vector as an operand.
void add_packing(ArithmeticTable& table) {
  table.define_scalar<uint32_t, uint16_t, uint16_t>(
      {"pack2", "b32", {Unit::kMultiplier}},
      [](uint32_t low, uint32_t high) { return high << 16 | low; });
  table.define_scalar<uint64_t, uint32_t, uint32_t>(
      {"pack2", "b64", {}}, [](uint64_t low, uint64_t high) { return high << 32 | low; });
  table.define_scalar<uint64_t, uint16_t, uint16_t, uint16_t, uint16_t>(
      {"pack4", "b64", {Unit::kMultiplier, 2}}, [](uint64_t a, uint64_t b, uint64_t c, uint64_t d) {
        return d << 48 | c << 32 | b << 16 | a;
      });
  table.define_scalar<uint32_t, uint32_t, uint32_t>(
      {"unpack", "b32", {}}, [](uint32_t a, uint32_t shift) { return a >> shift % 32; });
  table.define_scalar<uint32_t, uint64_t, uint32_t>(
      {"unpack", "b64", {}}, [](uint64_t a, uint32_t shift) { return a >> shift % 64; });
}

}  // namespace

void ArithmeticTable::add_integer_instructions() {
  add_modular<uint32_t>(*this, "b16 u16 s16 b32 u32 s32", " f32");
  add_modular<uint64_t>(*this, "b64 u64 s64", " f64");
  define_scalar<uint32_t, uint32_t>({"not", "pred", {}}, std::logical_not{});
  add_exact<uint16_t, uint32_t>(*this);
  add_exact<int16_t, int32_t>(*this);
  add_exact<uint32_t, uint64_t>(*this);
  add_exact<int32_t, int64_t>(*this);
  add_exact<uint64_t, __uint128_t>(*this);
  add_exact<int64_t, __int128_t>(*this);
  add_bit_operations<uint32_t>(*this, "b32");
  add_bit_operations<uint64_t>(*this, "b64");
  define<uint32_t, uint32_t, uint32_t, uint32_t>(
      {"prmt", "b32", {Unit::kMultiplier}},
      [](uint32_t a, uint32_t b, uint32_t c) { return permute_bytes(a, b, c); });
  add_conversions_from<uint8_t>(*this);
  add_conversions_from<int8_t>(*this);
  add_conversions_from<uint16_t>(*this);
  add_conversions_from<int16_t>(*this);
  add_conversions_from<uint32_t>(*this);
  add_conversions_from<int32_t>(*this);
  add_conversions_from<uint64_t>(*this);
  add_conversions_from<int64_t>(*this);
  add_packing(*this);
}

void ArithmeticTable::add(const Definition& definition, Handler run,
                          std::initializer_list<bool> is_wide) {
  for (const std::string_view name : split_list(definition.names, " ")) {
    for (const std::string_view type : split_list(definition.types, " ")) {
      instructions_[std::string(name).append(".").append(type)] = {run, is_wide, definition.cost,
                                                                   definition.role};
    }
  }
}

const Arithmetic* find_arithmetic(const std::string& mnemonic) {
  // It is never destroyed, because a program may run a kernel from atexit().
  static const auto& kTable = *new ArithmeticTable;
  return kTable.find(mnemonic);
}

}  // namespace rc1000::simt
