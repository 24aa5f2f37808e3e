#include "models/gpu/simt/print.h"

#include <cstdio>
#include <optional>

#include "models/gpu/simt/group.h"

namespace rc1000::simt {
namespace {

// One work-item's call.
class Printer {
 public:
  Printer(const Step& step, Warp& warp, unsigned lane) : step_(step), warp_(warp), lane_(lane) {}

  void print() {
    const std::string format = string_at(read(operand(1), sizeof(Address)));
    next_argument_ = read(operand(2), sizeof(Address));
    std::string& printed = warp_.group->effects().printed;
    bool is_valid = true;
    for (rest_ = format; !rest_.empty() && is_valid;) {
      if (accept("%%")) {
        text_ += '%';
      } else if (accept("%")) {
        is_valid = convert();
      } else {
        text_ += rest_.front();
        rest_.remove_prefix(1);
      }
    }
    is_valid &= printed.size() + text_.size() <= kMaxPrintedBytes;
    if (is_valid) printed += text_;
    const std::int32_t result = is_valid ? 0 : -1;
    std::memcpy(place_of(operand(0), sizeof result, true), &result, sizeof result);
  }

 private:
  Address operand(unsigned index) const { return warp_.narrow[step_.operands[index]][lane_]; }

  std::uint8_t* place_of(Address address, unsigned bytes, bool is_written = false) const {
    Group& group = *warp_.group;
    const Region& region = group.grid().space.region_near(address);
    const std::uint64_t offset = address - region.base;
    const bool is_private = region.space == Space::kPrivate;
    if (offset + bytes > region.bytes || (is_written && !is_private)) {
      group.report(Rule::kKernelOutOfBounds, step_.location, [&] {
        return group.name_of(warp_.number * kLanes + lane_) +
               " calls printf() with arguments that do not match its format";
      });
      throw Halt{};
    }
    return group.start_of(region, warp_) + offset +
           (is_private ? lane_ * group.grid().kernel.private_bytes : 0);
  }

  std::uint64_t read(Address address, unsigned bytes) const {
    std::uint64_t value = 0;
    std::memcpy(&value, place_of(address, bytes), bytes);
    return value;
  }

  std::string string_at(Address address) const {
    std::string text;
    while (const auto character = static_cast<char>(read(address++, 1))) text += character;
    return text;
  }

  bool accept(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }

  std::string take_all(std::string_view characters) {
    const std::string_view taken = rest_.substr(0, rest_.find_first_not_of(characters));
    rest_.remove_prefix(taken.size());
    return std::string(taken);
  }

  // %[flags][width][.precision][vN][length]conversion. Returns false if it is not valid.
  bool convert() {
    constexpr std::string_view kDigits = "0123456789";
    constexpr std::size_t kMaxDigits = 4;
    std::string style = "%" + take_all("-+ #0");
    const std::string width = take_all(kDigits);
    const std::string precision = accept(".") ? "." + take_all(kDigits) : "";
    const std::string count = accept("v") ? take_all(kDigits) : "1";
    if (width.size() > kMaxDigits || precision.size() > kMaxDigits || count.empty() ||
        count.size() > 2)
      return false;
    style += width + precision;
    const unsigned elements = std::stoi(count);
    unsigned bytes = accept("hh") ? 1 : accept("hl") ? 4 : accept("h") ? 2 : accept("l") ? 8 : 4;
    if (rest_.empty() || elements == 0) return false;
    const char conversion = rest_.front();
    rest_.remove_prefix(1);

    // A scalar is promoted to an int or a double.
    if (elements == 1 && is_one_of(conversion, kFloats)) bytes = 8;
    const unsigned size = elements == 1 ? std::max(bytes, 4U) : std::bit_ceil(elements) * bytes;
    const Address first = (next_argument_ + size - 1) / size * size;
    next_argument_ = first + size;
    for (unsigned i = 0; i < elements; ++i) {
      if (i > 0) text_ += ',';
      if (!append_value(style, conversion, read(first + i * bytes, bytes), bytes)) return false;
    }
    return true;
  }

  bool append_value(const std::string& style, char conversion, std::uint64_t bits, unsigned bytes) {
    const unsigned unused = 64 - 8 * bytes;
    if (is_one_of(conversion, kFloats) && bytes >= 4) {
      append(style + conversion,
             bytes == 4 ? double{from_lane<float>(bits)} : from_lane<double>(bits));
    } else if (is_one_of(conversion, "di")) {
      append(style + "lld", static_cast<long long>(bits << unused) >> unused);
    } else if (is_one_of(conversion, "ouxX")) {
      append(style + "ll" + conversion, static_cast<unsigned long long>(bits));
    } else if (conversion == 'c' || conversion == 'p') {
      append(conversion == 'c' ? style + 'c' : "%#x", static_cast<unsigned>(bits));
    } else if (conversion == 's') {
      append(style + 's', string_at(bits).c_str());
    } else {
      return false;
    }
    return true;
  }

  template <typename Value>
  void append(const std::string& format, Value value) {
    std::string converted(std::snprintf(nullptr, 0, format.c_str(), value), '\0');
    std::snprintf(converted.data(), converted.size() + 1, format.c_str(), value);
    text_ += converted;
  }

  static constexpr std::string_view kFloats = "fFeEgGaA";
  static bool is_one_of(char character, std::string_view set) {
    return set.find(character) != std::string_view::npos;
  }

  const Step& step_;
  Warp& warp_;
  unsigned lane_;
  std::string_view rest_;
  Address next_argument_ = 0;
  std::string text_;
};

}  // namespace

void execute_printf(const Step& step, Warp& warp) {
  for_each_lane(warp.mask, [&](unsigned lane) { Printer(step, warp, lane).print(); });
}

}  // namespace rc1000::simt
