// Numbers with units, read and written exactly.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace rc1000::platform {

// Values are whole numbers of hertz, picoseconds, bytes, bytes or bits a second, or billionths.
enum class Dimension { kCount, kFrequency, kTime, kSize, kBandwidth, kBitRate, kProbability };

// Accepts "71.8MHz", "70 mhz", "8MiB", "4096", "1e-5" or, for a count or a size, "0x1000". MB is
// 10^6 bytes and MiB 2^20. Only counts, sizes and probabilities (0.05 is 5%) may lack a unit.
// Throws Error, whose text continues a sentence about the value, such as "needs a
// unit".
std::uint64_t parse_quantity(std::string_view text, Dimension dimension);

// Corrects the case of a rate such as "8gb/s", which parse_quantity() rejects, to the unit of this
// dimension. Returns nullopt for other text. Settings files of release 0.1.0 may hold such rates.
std::optional<std::string> with_exact_rate_unit(std::string_view text, Dimension dimension);

// A short form that parses back to the same value.
std::string format_quantity(std::uint64_t value, Dimension dimension);

// Accepts "1ms..2ms", "1ms..", "..2ms" or "1ms+20us". The empty text means all of time. Throws as
// parse_quantity() does.
Window parse_window(std::string_view text);
std::string format_window(const Window& window);

}  // namespace rc1000::platform
