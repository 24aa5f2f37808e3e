#include "sw/cli/trace/trace_filter.h"

#include <algorithm>

#include "base/paths.h"
#include "base/text.h"
#include "sw/cli/failure.h"
#include "sw/cli/option_values.h"

namespace rc1000::cli {
namespace {

std::vector<std::string> read_components(const std::string& list, const traces::Trace& trace) {
  std::vector<std::string> patterns;
  for (const std::string_view pattern : items_of(list)) {
    patterns.emplace_back(pattern);
    std::vector<std::string> known;
    bool matches = false;
    for (const traces::TrackInfo& track : trace.tracks()) {
      matches = matches || path_matches(pattern, track.component);
      for (const std::string_view part : parts_of(track.component)) known.emplace_back(part);
    }
    for (const traces::CounterInfo& counter : trace.counters()) {
      matches = matches || path_matches(pattern, counter.component);
    }
    if (matches) continue;
    const std::string close = suggestion(pattern, known);
    throw Failure(Exit::kBadInput, "the trace has no component \"{}\"{}", pattern,
                  close.empty() ? "; try host, pci, dma0, bank0, lane0 or gpu" : close);
  }
  return patterns;
}

std::vector<std::string> read_kinds(const std::string& list) {
  const std::vector<std::string> known = traces::transaction_kinds();
  std::vector<std::string> kinds;
  for (const std::string_view typed : items_of(list)) {
    kinds.push_back(known[choice_among("kind of transaction", typed, known)]);
  }
  return kinds;
}

traces::Filter::Range read_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  const std::uint64_t first = read_number("--address", text.substr(0, dots));
  if (dots == std::string_view::npos) return {first, first};
  const std::uint64_t last = read_number("--address", text.substr(dots + 2));
  if (last < first) throw Failure(Exit::kBadInput, "--address \"{}\" ends before it begins", text);
  return {first, last};
}

}  // namespace

std::uint64_t read_number(const char* option, std::string_view text) {
  using enum platform::Dimension;
  // In hex, a last B would be taken for the unit.
  const bool is_hex = lowered(trimmed(text)).starts_with("0x");
  return read_quantity(option, text, is_hex ? kCount : kSize);
}

traces::Filter read_filter(const Options& options, const traces::Trace& trace) {
  traces::Filter filter{read_components(options.components.value_or(""), trace),
                        read_kinds(options.kinds.value_or(""))};
  if (options.address) filter.address = read_range(*options.address);
  const std::string time = options.time.value_or("");
  try {
    filter.time = platform::parse_window(time);
  } catch (const std::invalid_argument& reason) {
    throw Failure(Exit::kBadInput, "--time \"{}\" {}", time, reason.what());
  }
  return filter;
}

}  // namespace rc1000::cli
