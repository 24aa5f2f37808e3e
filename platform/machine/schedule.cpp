#include "platform/machine/schedule.h"

#include <fcntl.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "base/units.h"

namespace rc1000::platform {
namespace {

constexpr std::size_t kMaxSampledOpportunities = 64;
constexpr std::uint64_t kCallsPerProgressLine = 4096;

}  // namespace

Schedule& Schedule::instance() {
  static auto* const schedule = new Schedule;  // a program may make calls from atexit()
  return *schedule;
}

void Schedule::start(const Settings& settings) {
  for (Perturbation& one : parse_schedule(settings.text("stress.schedule")))
    chosen_[{{one.kind, one.site}, one.occurrence}] = std::move(one);
  for (auto& [fault, countdown] : countdowns_) countdown = 0;
  latest_call_ = {};
  if (const char* file = std::getenv(kStressReportVariable))
    report_ = Descriptor(open(file, O_WRONLY | O_APPEND | O_CLOEXEC));
  is_surveying_ = report_ && !perturbs();
  if (report_ || !perturbs()) return;
  // Any later machine of the process may still reach a perturbation.
  for (const auto& [event, one] : chosen_) has_occurred_.try_emplace(format_schedule({&one, 1}));
  [[maybe_unused]] static const int kRegistered =
      std::atexit([] { instance().warn_of_unreached_events(); });
}

void Schedule::warn_of_unreached_events() const {
  const auto missed =
      std::ranges::find(has_occurred_, false, &decltype(has_occurred_)::value_type::second);
  if (missed == has_occurred_.end()) return;
  fmt::print(stderr,
             "rc1000: warning: the run did not reach {} of stress.schedule; if the program's lines "
             "have moved, run `rc1000 stress` again\n",
             missed->first);
}

void Schedule::finish() {
  for (const auto& [key, seen] : opportunities_) {
    if (!is_surveying_) break;
    std::vector<std::uint64_t> concurrent = seen.concurrent;
    if (!concurrent.empty() && concurrent.back() != seen.latest) concurrent.push_back(seen.latest);
    write(Details()
              .add("kind", key.first)
              .add("site", key.second)
              .add("count", seen.count)
              .add_json("concurrent", fmt::format("[{}]", fmt::join(concurrent, ","))));
  }
  chosen_.clear();
  is_surveying_ = false;
  report_.close();
}

bool Schedule::awaits(std::string_view kind) const {
  const auto first = chosen_.lower_bound({{std::string(kind), ""}, 0});
  return is_surveying_ || (first != chosen_.end() && first->second.kind == kind);
}

void Schedule::Opportunities::note_concurrent() {
  latest = count;
  if (concurrent_count++ % stride != 0) return;
  concurrent.push_back(count);
  if (concurrent.size() < kMaxSampledOpportunities) return;
  for (std::size_t i = 0; i < concurrent.size() / 2; ++i) concurrent[i] = concurrent[2 * i];
  concurrent.resize(concurrent.size() / 2);
  stride *= 2;
}

const Perturbation* Schedule::at(std::string_view kind, const Cause& cause,
                                 const std::function<bool()>& is_concurrent) {
  if (!is_active() || !awaits(kind)) return nullptr;
  const Key key{kind, site_in_schedule(cause)};
  Opportunities& seen = opportunities_[key];
  ++seen.count;
  if (is_surveying_ && (!is_concurrent || is_concurrent())) seen.note_concurrent();
  const auto found = chosen_.find({key, seen.count});
  if (found == chosen_.end()) return nullptr;
  has_occurred_[format_schedule({&found->second, 1})] = true;
  return &found->second;
}

void Schedule::explain(Perturbation applied, Picoseconds duration, const std::string& text,
                       const std::string& place) const {
  applied.duration = duration;
  applied.may_end_early = false;
  if (!report_) return;
  write(Details()
            .add("applied", format_schedule({&applied, 1}))
            .add("text", text)
            .add("place", place.empty() ? applied.kind + "@" + applied.site : place));
}

Latency Schedule::latency(std::string_view kind, const char* subject) const {
  if (!is_active()) return {};
  return Latency([kind = kind.data(), subject](Picoseconds usual, const Cause& cause) {
    const Perturbation* chosen = instance().at(kind, cause);
    if (chosen == nullptr) return usual;
    const Picoseconds delay = chosen->duration;
    instance().explain(*chosen, delay,
                       fmt::format("{} came {}", fmt::format(fmt::runtime(subject), site_of(cause)),
                                   delay != 0 ? format_time(delay) + " late" : "early"));
    return delay != 0 ? usual + delay : std::min<Picoseconds>(usual, 1);
  });
}

std::function<bool()> Schedule::fault_chooser(std::string_view fault, std::string_view device,
                                              unsigned node, bool is_exposed) {
  auto& entry = *countdowns_.try_emplace({std::string(fault), std::string(device), node}).first;
  return [&entry, is_exposed] {
    auto& [key, countdown] = entry;
    const bool is_armed = countdown == 1;
    if (countdown != 0) --countdown;
    return (is_exposed && instance().injects(std::get<0>(key))) || is_armed;
  };
}

bool Schedule::injects(const std::string& fault) {
  const Perturbation* chosen = at(fault, latest_call_);
  if (chosen == nullptr) return false;
  explain(*chosen, 0,
          fmt::format("fault.{} was injected after the call at {} began", fault,
                      site_of(latest_call_)));
  return true;
}

bool Schedule::arm(const std::string& fault, const std::string& device, unsigned node,
                   std::uint64_t skip) {
  const auto found = countdowns_.find({fault, device, node});
  if (found != countdowns_.end()) found->second = skip + 1;
  return found != countdowns_.end();
}

void Schedule::note_call(const Cause& call) {
  if (call.file != nullptr) latest_call_ = call;
  if (report_ && ++calls_ % kCallsPerProgressLine == 0) write(Details().add("calls", calls_));
}

void Schedule::report(const Diagnostic& diagnostic) const {
  if (report_) write(Details().add_json("diagnostic", diagnostic_as_json(diagnostic)));
}

Diagnostics::Listener with_stress_report(Diagnostics::Listener listener) {
  return [listener = std::move(listener)](const Diagnostic& diagnostic) {
    Schedule::instance().report(diagnostic);
    if (listener) listener(diagnostic);
  };
}

}  // namespace rc1000::platform
