// The floating-point instructions. This file is compiled with -ffp-contract=off.
//
// An approximate instruction gives the nearest result here, so its last bits may differ from the
// hardware's. The costs of division and square roots are estimates of their instruction sequences.
#include <cmath>
#include <functional>
#include <limits>

#include "models/gpu/simt/arithmetic_table.h"

namespace rc1000::simt {
namespace {

template <typename T>
Cost float_cost(Cost single, std::uint8_t double_count = 1) {
  return sizeof(T) == 4 ? single : Cost{Unit::kDouble, double_count};
}

template <typename T>
void add_float_arithmetic(ArithmeticTable& table) {
  using Bits = LaneOf<T>;
  constexpr Bits kSign = Bits{1} << (8 * sizeof(T) - 1);
  const std::string type = type_name<T>();
  const Cost simple = float_cost<T>({Unit::kArithmetic});
  const Cost exact = float_cost<T>({Unit::kSpecial, 1, 8}, 10);
  const Cost approximate = float_cost<T>({Unit::kSpecial, 1, 1}, 6);

  table.define<T, T, T>({"add add.rn", type, simple}, std::plus{});
  table.define<T, T, T>({"sub sub.rn", type, simple}, std::minus{});
  table.define<T, T, T>({"mul mul.rn", type, simple}, std::multiplies{});
  table.define<T, T, T, T>({"fma.rn mad.rn", type, simple},
                           [](T a, T b, T c) { return std::fma(a, b, c); });
  table.define<Bits, Bits>({"neg", type, {}}, [](Bits a) { return a ^ kSign; });
  table.define<Bits, Bits>({"abs", type, {}}, [](Bits a) { return a & ~kSign; });
  table.define_scalar<Bits, Bits, Bits>({"copysign", type, {Unit::kArithmetic, 2}},
                                        [](Bits a, Bits b) { return (a & kSign) | (b & ~kSign); });
  // A NaN is ignored, and -0 is less than +0.
  table.define_scalar<T, T, T>({"min", type, simple}, [](T a, T b) {
    return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
  });
  table.define_scalar<T, T, T>({"max", type, simple}, [](T a, T b) {
    return std::isnan(b) || a > b || (a == b && std::signbit(b)) ? a : b;
  });

  const auto reciprocal = [](T a) { return 1 / a; };
  const auto root = [](T a) { return std::sqrt(a); };
  table.define<T, T, T>({"div.rn", type, exact}, std::divides{});
  table.define<T, T, T>({"div.full div.approx", type, approximate}, std::divides{});
  table.define_scalar<T, T>({"rcp.rn", type, exact}, reciprocal);
  table.define_scalar<T, T>({"rcp.approx rcp.approx.ftz", type, float_cost<T>({Unit::kSpecial}, 6)},
                            reciprocal);
  table.define_scalar<T, T>({"sqrt.rn", type, exact}, root);
  table.define_scalar<T, T>({"sqrt.approx", type, float_cost<T>({Unit::kSpecial, 2}, 8)}, root);
  table.define_scalar<T, T>({"rsqrt.approx", type, float_cost<T>({Unit::kSpecial}, 6)},
                            [](double a) { return 1 / std::sqrt(a); });
}

// A name that ends in u is true if an operand is a NaN.
template <typename T>
void add_float_comparisons(ArithmeticTable& table) {
  const auto define = [&table](const char* name, auto compare) {
    table.define_scalar<std::uint32_t, T, T>(
        {std::string("setp.") + name, type_name<T>(), float_cost<T>({Unit::kArithmetic})}, compare);
  };
  define("eq", std::equal_to{});
  define("lt", std::less{});
  define("le", std::less_equal{});
  define("gt", std::greater{});
  define("ge", std::greater_equal{});
  define("ne", [](T a, T b) { return std::islessgreater(a, b); });
  define("equ", [](T a, T b) { return !std::islessgreater(a, b); });
  define("ltu", [](T a, T b) { return !(a >= b); });
  define("leu", [](T a, T b) { return !(a > b); });
  define("gtu", [](T a, T b) { return !(a <= b); });
  define("geu", [](T a, T b) { return !(a < b); });
  define("neu", std::not_equal_to{});
  define("num", [](T a, T b) { return !std::isunordered(a, b); });
  define("nan", [](T a, T b) { return std::isunordered(a, b); });
}

constexpr unsigned kHalfFractionBits = 10;
constexpr std::uint16_t kHalfSign = 0x8000;
constexpr std::uint16_t kHalfInfinity = 0x7C00;
constexpr int kHalfMinExponent = -14;

double from_half(std::uint16_t half) {
  const int magnitude = half & ~kHalfSign;
  const int scale = std::max(magnitude >> kHalfFractionBits, 1) - 1;
  double value = std::ldexp(magnitude - (scale << kHalfFractionBits),
                            scale + kHalfMinExponent - int{kHalfFractionBits});
  if (magnitude >= kHalfInfinity) value = magnitude == kHalfInfinity ? HUGE_VAL : std::nan("");
  return (half & kHalfSign) != 0 ? -value : value;
}

// A carry out of the fraction increments the exponent, and from the largest one it gives infinity.
std::uint16_t to_half(double value) {
  if (std::isnan(value)) return 0x7FFF;
  const double magnitude = std::min(std::abs(value), 65536.0);
  const int exponent = std::max(std::ilogb(magnitude), kHalfMinExponent);
  const double fraction = std::nearbyint(std::ldexp(magnitude, int{kHalfFractionBits} - exponent));
  return (std::signbit(value) ? kHalfSign : 0) + static_cast<int>(fraction) +
         ((exponent - kHalfMinExponent) << kHalfFractionBits);
}

// A conversion to an integer saturates, and gives 0 for a NaN.
template <typename Float, typename Integer>
void add_integer_conversions(ArithmeticTable& table) {
  using Limits = std::numeric_limits<Integer>;
  const Cost cost = float_cost<Float>({sizeof(Integer) == 8 ? Unit::kDouble : Unit::kMultiplier});
  table.define_scalar<Float, Integer>({"cvt.rn." + type_name<Float>(), type_name<Integer>(), cost},
                                      std::identity{});
  table.define_scalar<Integer, Float>({"cvt.rzi." + type_name<Integer>(), type_name<Float>(), cost},
                                      [](Float a) {
                                        if (a >= static_cast<Float>(Limits::max()))
                                          return Limits::max();
                                        if (a <= static_cast<Float>(Limits::min()))
                                          return Limits::min();
                                        return std::isnan(a) ? Integer{0} : static_cast<Integer>(a);
                                      });
}

template <typename T, typename... Integers>
void add_float_conversions(ArithmeticTable& table) {
  const std::string type = type_name<T>();
  const Cost cost = float_cost<T>({Unit::kMultiplier});
  table.define<T, T>({"cvt.rni." + type, type, cost}, [](T a) { return std::nearbyint(a); });
  table.define<T, T>({"cvt.rzi." + type, type, cost}, [](T a) { return std::trunc(a); });
  table.define<T, T>({"cvt.rmi." + type, type, cost}, [](T a) { return std::floor(a); });
  table.define<T, T>({"cvt.rpi." + type, type, cost}, [](T a) { return std::ceil(a); });
  table.define_scalar<T, std::uint16_t>({"cvt." + type, "f16", cost},
                                        [](std::uint16_t a) { return from_half(a); });
  table.define_scalar<std::uint16_t, T>({"cvt.rn.f16", type, cost}, [](T a) { return to_half(a); });
  (add_integer_conversions<T, Integers>(table), ...);
}

template <typename T>
void add_float_type(ArithmeticTable& table) {
  add_float_arithmetic<T>(table);
  add_float_comparisons<T>(table);
  add_float_conversions<T, std::uint8_t, std::int8_t, std::uint16_t, std::int16_t, std::uint32_t,
                        std::int32_t, std::uint64_t, std::int64_t>(table);
}

}  // namespace

void ArithmeticTable::add_floating_point_instructions() {
  add_float_type<float>(*this);
  add_float_type<double>(*this);
  define_scalar<double, float>({"cvt.f64", "f32", {Unit::kDouble}}, std::identity{});
  define_scalar<float, double>({"cvt.rn.f32", "f64", {Unit::kDouble}}, std::identity{});

  // All but the logarithm need an instruction that reduces the range first.
  const Cost reduced{Unit::kSpecial, 1, 1};
  define_scalar<float, float>({"sin.approx", "f32", reduced}, [](double a) { return std::sin(a); });
  define_scalar<float, float>({"cos.approx", "f32", reduced}, [](double a) { return std::cos(a); });
  define_scalar<float, float>({"ex2.approx", "f32", reduced},
                              [](double a) { return std::exp2(a); });
  define_scalar<float, float>({"lg2.approx", "f32", {Unit::kSpecial}},
                              [](double a) { return std::log2(a); });
}

}  // namespace rc1000::simt
