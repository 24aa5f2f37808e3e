// Measured quantities, rounded for people to read.
#pragma once

#include <cstdint>
#include <string>

#include "base/time.h"

namespace rc1000 {

// Such as "61.79 ms" or "121.21 ns".
std::string format_time(Picoseconds time);

// Formats a time in microseconds with three decimals, as --time accepts it: "169398.909us".
std::string format_instant(Picoseconds time);

// Such as "8 MiB", "9.54 MiB" or "17 bytes".
std::string format_bytes(std::uint64_t bytes);

// Such as "12.5%" for 0.125.
std::string format_percent(double share);

// Returns the rate in Mib/s (2^20 bits per second). Zero if no time passed.
double rate_of(std::uint64_t bytes, Picoseconds time);
std::string format_rate(double mib_per_second);

}  // namespace rc1000
