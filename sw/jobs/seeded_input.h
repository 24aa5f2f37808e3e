// Pseudo-random data, keys and counters, which are the same on every computer.
#pragma once

#include <cstdint>
#include <memory>

#include "base/input.h"
#include "sw/fastaes/job.h"

namespace rc1000::jobs {

enum SeededStream { kSeededData, kSeededKey, kSeededIv };

// Each `stream` of a seed is a different sequence.
std::unique_ptr<Input> seeded_input(std::uint64_t seed, std::uint64_t stream, std::uint64_t size);

// A job with only a 128-bit key and a first counter.
fastaes::Job seeded_cipher(std::uint64_t seed);

}  // namespace rc1000::jobs
