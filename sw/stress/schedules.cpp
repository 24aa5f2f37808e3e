#include "sw/stress/schedules.h"

#include <algorithm>
#include <bit>

#include "base/bits.h"
#include "base/ratio.h"

namespace rc1000::stress {
namespace {

using platform::Perturbation;
namespace perturb = platform::perturb;

constexpr Picoseconds kLongPreemption = 50 * RC1000_MS;
// Short enough that several in one transfer stay within a timeout of a millisecond.
constexpr Picoseconds kShortDelays[] = {500'000,   1'000'000,  2'000'000,  4'000'000,
                                        6'000'000, 10'000'000, 20'000'000, 40'000'000};
constexpr std::size_t kPointsInARun[] = {1, 2, 4, 6, 10, 14, 20, 28};
// A program with more points than this gets proportionally more of them in each run.
constexpr std::size_t kUsualPoints = 400;
// The schedule must fit in an environment variable.
constexpr std::size_t kMaxPerturbations = 1000;
constexpr std::size_t kRepeatsOfAThread = 32;
constexpr std::size_t kRepeatsOfADevice = 8;

// The standard distributions differ between libraries.
class Draws {
 public:
  explicit Draws(std::uint64_t seed) : state_(scramble(seed)) {}
  std::uint64_t below(std::uint64_t bound) { return scramble(++state_) % bound; }

 private:
  std::uint64_t state_;
};

struct Point {
  const Opportunity* opportunity;
  bool is_long;
};

bool is_of_a_thread(const Opportunity& one) {
  return one.kind == perturb::kBefore || one.kind == perturb::kAfter ||
         one.kind == perturb::kStores;
}

bool is_of_a_mapping(const Opportunity& one) {
  return one.kind == perturb::kSegments || one.kind == perturb::kCache;
}

// No driver can detect a bit flip in the SRAM.
bool is_a_detectable_fault(const Opportunity& one) {
  return Perturbation{one.kind}.is_fault() && one.kind != "bit_flip";
}

// A point is listed several times if it is more likely to matter.
std::vector<Point> points_of(const std::vector<Opportunity>& opportunities) {
  std::vector<Point> points;
  for (const Opportunity& one : opportunities) {
    if (is_of_a_mapping(one) || Perturbation{one.kind}.is_fault()) continue;
    const bool is_rare = !is_of_a_thread(one) && one.kind != perturb::kWrite;
    points.insert(points.end(), is_rare ? 3 : 1, {&one, false});
    if (is_of_a_thread(one) && !one.concurrent.empty())
      points.insert(points.end(), one.kind == perturb::kStores ? 6 : 2, {&one, true});
  }
  return points;
}

void add_point(Perturbations& schedule, const Point& point, std::size_t repeats, Draws& draws) {
  const Opportunity& one = *point.opportunity;
  const bool may_be_early = one.kind == perturb::kInterrupt || one.kind == perturb::kWrite;
  for (std::size_t repeat = 0; repeat < repeats && schedule.size() < kMaxPerturbations; ++repeat) {
    Perturbation chosen{one.kind, one.site, 1 + draws.below(one.count)};
    if (!one.concurrent.empty() && draws.below(4) != 0)
      chosen.occurrence = one.concurrent[draws.below(one.concurrent.size())];
    if (!is_of_a_mapping(one) && !(may_be_early && draws.below(4) == 0)) {
      chosen.duration =
          point.is_long ? kLongPreemption : kShortDelays[draws.below(std::size(kShortDelays))];
    }
    chosen.may_end_early = point.is_long;
    if (one.kind == perturb::kStores || one.kind == perturb::kSegments)
      chosen.variant = 1 + draws.below(999);
    const auto is_same = [&](const Perturbation& other) { return other.is_same_event(chosen); };
    if (std::ranges::none_of(schedule, is_same)) schedule.push_back(std::move(chosen));
  }
}

// The `index`-th of 1 to `count`, in an order in which every prefix is spread over the range: the
// first, the last, and then by bisection. Returns 0 for an index that has no occurrence.
std::uint64_t spread_occurrence(std::uint64_t index, std::uint64_t count) {
  if (index < 2) return index == 0 ? 1 : (count > 1 ? count : 0);
  const std::uint64_t range = std::bit_ceil(count);
  const std::uint64_t level = std::bit_floor(index - 1);
  const std::uint64_t occurrence = 1 + (2 * (index - 1 - level) + 1) * (range / level / 2);
  return level < range && occurrence < count ? occurrence : 0;
}

using Selection = bool (*)(const Opportunity&);

std::uint64_t count_of(const std::vector<Opportunity>& opportunities, Selection is_wanted) {
  std::uint64_t count = 0;
  for (const Opportunity& one : opportunities) count += is_wanted(one) ? one.count : 0;
  return count;
}

std::vector<Perturbations> one_at_a_time(const std::vector<Opportunity>& opportunities,
                                         Selection is_wanted, std::size_t most) {
  most = std::min<std::size_t>(most, count_of(opportunities, is_wanted));
  std::vector<Perturbations> schedules;
  for (std::uint64_t index = 0; schedules.size() < most; ++index) {
    for (const Opportunity& one : opportunities) {
      const std::uint64_t occurrence = spread_occurrence(index, one.count);
      if (occurrence != 0 && is_wanted(one) && schedules.size() < most)
        schedules.push_back({{one.kind, one.site, occurrence}});
    }
  }
  return schedules;
}

class TimingSchedules {
 public:
  TimingSchedules(const std::vector<Opportunity>& opportunities, std::uint64_t seed)
      : opportunities_(opportunities), points_(points_of(opportunities)), draws_(seed) {}

  Perturbations operator()() {
    Perturbations schedule;
    for (const std::string_view kind : {perturb::kSegments, perturb::kCache}) {
      if (draws_.below(3) != 0) continue;
      for (const Opportunity& one : opportunities_) {
        if (one.kind == kind) add_point(schedule, {&one, false}, kRepeatsOfAThread, draws_);
      }
    }
    const std::size_t scale = divide_up(points_.size(), kUsualPoints);
    for (std::size_t left = scale * kPointsInARun[run_++ % std::size(kPointsInARun)]; left > 0;
         --left) {
      if (unused_.empty()) unused_ = points_;
      std::swap(unused_.back(), unused_[draws_.below(unused_.size())]);
      const Point point = unused_.back();
      unused_.pop_back();
      const std::size_t many =
          is_of_a_thread(*point.opportunity) ? kRepeatsOfAThread : kRepeatsOfADevice;
      add_point(schedule, point, draws_.below(3) == 0 ? 1 : many, draws_);
    }
    return schedule;
  }

 private:
  const std::vector<Opportunity>& opportunities_;
  std::vector<Point> points_;
  std::vector<Point> unused_;
  Draws draws_;
  std::size_t run_ = 0;
};

}  // namespace

std::function<Perturbations()> timing_schedules(const std::vector<Opportunity>& opportunities,
                                                std::uint64_t seed) {
  return TimingSchedules(opportunities, seed);
}

std::vector<Perturbations> single_preemptions(const std::vector<Opportunity>& opportunities,
                                              std::size_t most) {
  std::vector<Perturbations> schedules = one_at_a_time(opportunities, is_of_a_thread, most);
  std::uint64_t variant = 0;
  for (Perturbations& schedule : schedules) {
    Perturbation& only = schedule.front();
    only.duration = kLongPreemption;
    only.may_end_early = true;
    only.variant = only.kind == perturb::kStores ? ++variant : 0;
  }
  return schedules;
}

std::vector<Perturbations> fault_schedules(const std::vector<Opportunity>& opportunities,
                                           std::size_t most) {
  return one_at_a_time(opportunities, is_a_detectable_fault, most);
}

std::uint64_t count_fault_opportunities(const std::vector<Opportunity>& opportunities) {
  return count_of(opportunities, is_a_detectable_fault);
}

}  // namespace rc1000::stress
