#include "models/gpu/fermi/warp_trace.h"

#include <algorithm>
#include <utility>

#include "base/ratio.h"
#include "models/gpu/fermi/card.h"

namespace rc1000::fermi {
namespace {

using simt::kLanes, simt::Mask;
using Offsets = std::array<std::uint64_t, kLanes>;

constexpr unsigned kWordBytes = 4;
constexpr std::uint64_t kWorkInAPart = 1024;
constexpr std::uint64_t kBarriersInAPart = 4;
constexpr std::uint64_t kGoldenFraction = 0x9E3779B9;  // of 2^32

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

void TraceSet::reset(std::size_t group_count) {
  groups.assign(group_count, GroupTrace(grid.launch.group_warps(), WarpTrace(*this)));
  size = 0;
}

bool TraceSet::keeps(std::uint32_t rank) {
  while (size > capacity_ && highest_rank_ > 0) {
    highest_rank_ /= 2;
    size = 0;
    for (GroupTrace& group : groups) {
      for (WarpTrace& warp : group) size += warp.thin_out(highest_rank_);
    }
  }
  return rank <= highest_rank_;
}

bool WarpTrace::enter(simt::BlockId block, Mask lanes) {
  const simt::Block& entered = set_->grid.kernel.blocks[block];
  const bool is_barrier = entered.end == simt::Block::End::kBarrier;
  if (is_barrier) work_since_barrier_ = 0;
  // Multiples of the golden ratio are spread evenly, and have no period that a loop could share.
  const auto rank = static_cast<std::uint32_t>(
      (barriers_ / kBarriersInAPart + work_since_barrier_ / kWorkInAPart) * kGoldenFraction);
  barriers_ += is_barrier ? 1 : 0;
  work_since_barrier_ += entered.work;
  if (!set_->keeps(rank)) return false;
  set_->size += entered.steps.size() + 1;
  recorded_work += entered.work;
  visits.push_back({block, static_cast<std::uint32_t>(accesses.size()), lanes, 0, rank});
  return true;
}

std::uint64_t WarpTrace::thin_out(std::uint32_t highest_rank) {
  const auto all_visits = std::exchange(visits, {});
  const auto all_accesses = std::exchange(accesses, {});
  const auto all_lines = std::exchange(lines, {});
  std::uint64_t steps = 0;
  recorded_work = 0;
  for (std::size_t i = 0; i < all_visits.size(); ++i) {
    if (all_visits[i].rank > highest_rank) continue;
    visits.emplace_back(all_visits[i]).first_access = accesses.size();
    const simt::Block& block = set_->grid.kernel.blocks[all_visits[i].block];
    steps += block.steps.size() + 1;
    recorded_work += block.work;
    const std::size_t end =
        i + 1 < all_visits.size() ? all_visits[i + 1].first_access : all_accesses.size();
    for (std::size_t k = all_visits[i].first_access; k < end; ++k) {
      accesses.emplace_back(all_accesses[k]).first_line = lines.size();
      lines.insert(lines.end(), all_lines.begin() + all_accesses[k].first_line,
                   k + 1 < all_accesses.size() ? all_lines.begin() + all_accesses[k + 1].first_line
                                               : all_lines.end());
    }
  }
  return steps + lines.size();
}

void WarpTrace::access(const simt::Operation& operation, const simt::Row<simt::Address>& addresses,
                       Mask lanes) {
  using simt::Space;
  Offsets offsets{};
  simt::for_each_lane(lanes, [&](unsigned lane) {
    const simt::Region& region = set_->grid.space.region_near(addresses[lane]);
    offsets[lane] = region.offset + (addresses[lane] - region.base);
  });
  const Space space = set_->grid.space.region_near(addresses[std::countr_zero(lanes)]).space;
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
  set_->size += lines.size() - first_line;
  accesses.push_back({space, static_cast<std::uint8_t>(passes + lines.size() - first_line),
                      static_cast<std::uint8_t>(least_passes),
                      static_cast<std::uint8_t>(operation.role == simt::Role::kAtomic
                                                    ? most_collisions(offsets, lanes)
                                                    : 0),
                      static_cast<std::uint32_t>(first_line)});
}

}  // namespace rc1000::fermi
