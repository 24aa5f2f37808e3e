#include "models/gpu/fermi/warp_trace.h"

#include <algorithm>

#include "base/ratio.h"
#include "models/gpu/fermi/card.h"

namespace rc1000::fermi {
namespace {

using simt::kLanes, simt::Mask;
using Offsets = std::array<std::uint64_t, kLanes>;

constexpr unsigned kWordBytes = 4;

// The most distinct words that the lanes need from one bank, and the number from all banks.
struct WordCounts {
  unsigned in_a_bank = 0;
  unsigned in_all = 0;
};

WordCounts count_words(const Offsets& offsets, Mask lanes) {
  std::array<std::array<std::uint32_t, kLanes>, kBanks> words;
  std::array<std::uint8_t, kBanks> used{};
  WordCounts counts;
  simt::for_each_lane(lanes, [&](unsigned lane) {
    const auto word = static_cast<std::uint32_t>(offsets[lane] / kWordBytes);
    const unsigned bank = word % kBanks;
    for (unsigned i = 0; i < used[bank]; ++i) {
      if (words[bank][i] == word) return;
    }
    words[bank][used[bank]++] = word;
    counts.in_a_bank = std::max<unsigned>(counts.in_a_bank, used[bank]);
    ++counts.in_all;
  });
  return counts;
}

unsigned most_collisions(const Offsets& offsets, Mask lanes) {
  unsigned most = 0;
  simt::for_each_lane(lanes, [&](unsigned lane) {
    unsigned same = 0;
    simt::for_each_lane(lanes,
                        [&](unsigned other) { same += offsets[other] == offsets[lane] ? 1 : 0; });
    most = std::max(most, same);
  });
  return most;
}

void append_line(std::vector<WarpTrace::Line>& lines, std::size_t first, std::uint64_t address) {
  const auto number = static_cast<std::uint32_t>(address / kLineBytes);
  std::size_t at = lines.size();
  while (at > first && lines[at - 1].number != number) --at;
  WarpTrace::Line& line =
      at > first ? lines[at - 1] : lines.emplace_back(WarpTrace::Line{number, 0});
  line.sectors |= 1U << address % kLineBytes / kSectorBytes;
}

}  // namespace

bool WarpTrace::enter(simt::BlockId block, Mask lanes) {
  if (recorded_steps + lines.size() >= capacity_) return false;
  recorded_steps += grid_.kernel.blocks[block].steps.size() + 1;
  visits.push_back({block, static_cast<std::uint32_t>(accesses.size()), lanes, 0});
  return true;
}

void WarpTrace::access(const simt::Operation& operation, const simt::Row<simt::Address>& addresses,
                       Mask lanes) {
  using simt::Space;
  Offsets offsets{};
  simt::for_each_lane(lanes, [&](unsigned lane) {
    const simt::Region& region = grid_.space.region_near(addresses[lane]);
    offsets[lane] = region.offset + (addresses[lane] - region.base);
  });
  const Space space = grid_.space.region_near(addresses[std::countr_zero(lanes)]).space;
  const std::size_t first_line = lines.size();
  const unsigned words = divide_up(operation.step.bytes, kWordBytes);
  unsigned passes = 0;
  unsigned least_passes = 0;
  if (space == Space::kConstant || space == Space::kParameter) {
    passes = count_words(offsets, lanes).in_all * words;
    least_passes = words;
  } else if (space == Space::kPrivate) {  // a line holds the same word of every lane
    simt::for_each_lane(lanes, [&](unsigned lane) {
      for (unsigned word = 0; word < words; ++word)
        append_line(lines, first_line,
                    (offsets[lane] / kWordBytes + word) * kLineBytes + lane * kWordBytes);
    });
    least_passes = words;
  } else {  // wider accesses are split into half and quarter warps
    for (unsigned part = 0; part < words; ++part) {
      const Mask members =
          lanes & (simt::kAllLanes >> (kLanes - kLanes / words) << part * (kLanes / words));
      least_passes += members != 0 ? 1 : 0;
      const std::size_t first = lines.size();
      if (space == Space::kShared) {
        passes += count_words(offsets, members).in_a_bank;
      } else {
        simt::for_each_lane(members,
                            [&](unsigned lane) { append_line(lines, first, offsets[lane]); });
      }
    }
  }
  accesses.push_back({space, static_cast<std::uint8_t>(passes + lines.size() - first_line),
                      static_cast<std::uint8_t>(least_passes),
                      static_cast<std::uint8_t>(operation.role == simt::Role::kAtomic
                                                    ? most_collisions(offsets, lanes)
                                                    : 0),
                      static_cast<std::uint32_t>(first_line)});
}

}  // namespace rc1000::fermi
