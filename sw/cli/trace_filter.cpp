#include "sw/cli/trace_filter.h"

#include "base/paths.h"
#include "base/text.h"
#include "sw/cli/option_values.h"

namespace rc1000::cli {
namespace {

std::vector<std::string> parse_components(const std::string& list, const traces::Trace& trace) {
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
    throw bad_input("the trace has no component \"{}\"{}", pattern,
                    close.empty() ? "; try host, pci, dma0, bank0, lane0 or gpu" : close);
  }
  return patterns;
}

std::vector<std::string> parse_kinds(const std::string& list) {
  const std::vector<std::string> known = traces::transaction_kinds();
  std::vector<std::string> kinds;
  for (const std::string_view typed : items_of(list)) {
    kinds.push_back(known[parse_choice("kind of transaction", typed, known)]);
  }
  return kinds;
}

traces::Filter::Range parse_range(std::string_view text) {
  const std::size_t dots = text.find("..");
  const std::uint64_t first = parse_number("--address", text.substr(0, dots));
  if (dots == std::string_view::npos) return {first, first};
  const std::uint64_t last = parse_number("--address", text.substr(dots + 2));
  if (last < first) throw bad_input("--address \"{}\" ends before it begins", text);
  return {first, last};
}

}  // namespace

std::uint64_t parse_number(const char* option, std::string_view text) {
  using enum platform::Dimension;
  // In hex, a last B would be taken for the unit.
  const bool is_hex = lowered(trimmed(text)).starts_with("0x");
  return parse_option_quantity(option, text, is_hex ? kCount : kSize);
}

void FilterOptions::add_to(CLI::App& command) {
  add_option(command, "--component", components, "LIST",
             "Only these, such as pci, dma0, bank2 or 'lane*'");
  add_option(command, "--kind", kinds, "LIST",
             "Only these, such as call, register, descriptor or block");
  add_option(command, "--time", time, "WINDOW", "Only those in this time: FROM..TO or FROM+LENGTH");
  add_option(command, "--address", address, "A[..B]",
             "Only those that touch this bus or local address");
}

traces::Filter FilterOptions::parse(const traces::Trace& trace) const {
  traces::Filter filter{parse_components(components.value_or(""), trace),
                        parse_kinds(kinds.value_or(""))};
  if (address) filter.address = parse_range(*address);
  const std::string window = time.value_or("");
  try {
    filter.time = platform::parse_window(window);
  } catch (const Error& reason) {
    throw bad_input("--time \"{}\" {}", window, reason.what());
  }
  return filter;
}

}  // namespace rc1000::cli
