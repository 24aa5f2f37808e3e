#include "platform/guest/kernel_reports.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.h"

namespace rc1000::platform {
namespace {

struct Heading {
  std::string_view start;
  Rule rule;
  std::string_view label;  // replaces `start` in the message
};

constexpr std::string_view kWarningHeading = "WARNING: CPU:";
constexpr std::string_view kPanicHeading = "Kernel panic - not syncing: ";

// The first match applies.
constexpr Heading kHeadings[] = {
    {"BUG: KASAN: ", Rule::kLinuxMemoryError, "KASAN: "},
    {"BUG: sleeping function", Rule::kLinuxSleepInAtomic, "a function that may sleep is"},
    {"BUG: scheduling while atomic", Rule::kLinuxSleepInAtomic, "a task sleeps while atomic"},
    {"BUG: spinlock", Rule::kLinuxLocking, "spinlock"},
    {"[ BUG: Invalid wait context ]", Rule::kLinuxLocking, "lockdep: invalid wait context"},
    {"INFO: trying to register non-static key.", Rule::kLinuxLocking,
     "lockdep: a lock has not been initialised"},
    {"INFO: task ", Rule::kDeadlock, "the task "},
    {"watchdog: BUG: soft lockup - ", Rule::kEndlessPoll, "a loop never sleeps: "},
    {kWarningHeading, Rule::kLinuxWarning, ""},
    {"WARNING: ", Rule::kLinuxLocking, "lockdep: "},
    {"BUG: ", Rule::kLinuxWarning, "the kernel reports a bug: "},
    {"Kernel panic - not syncing: Segfault with no mm", Rule::kLinuxWarning,
     "the kernel dereferences a bad pointer"},
    {"Kernel panic - not syncing: Kernel mode fault at", Rule::kLinuxWarning,
     "the kernel dereferences a bad pointer,"},
    {"Kernel panic - not syncing: Kernel mode signal 8", Rule::kLinuxWarning,
     "the kernel divides by zero"},
    {kPanicHeading, Rule::kLinuxWarning, "the kernel panics: "}};

std::string_view up_to(std::string_view text, std::string_view end) {
  return text.substr(0, text.find(end));
}

}  // namespace

std::string KernelReports::read_line(std::string_view line) {
  line = up_to(line, "\n");
  start_if_heading(line);
  const bool starts_trace = trimmed(line) == "Call Trace:";
  is_in_raw_stack_ = line == "Stack:" || (is_in_raw_stack_ && !starts_trace);
  // The kernel marks a stale return address on the stack with a question mark. Its list of where
  // interrupts were last disabled would only name the checker module.
  if (is_in_raw_stack_ || line.find(">] ? ") != std::string_view::npos ||
      line.starts_with("irq event stamp") || line.find("irqs last ") != std::string_view::npos) {
    return {};
  }

  const auto symbol = KernelSymbol::find_in(line);
  const bool is_own = symbol && symbol->module == "rc1000_checker";
  const Cause place =
      symbol && !is_own ? lines_.line_of(*symbol, !line.starts_with("RIP: ")) : Cause{};
  if (open_) {
    open_->has_stack = open_->has_stack || starts_trace;
    if (line.starts_with("Allocated by task")) open_->next_frame = "allocated";
    if (line.starts_with("Freed by task")) open_->next_frame = "freed";
    // The stack of a leak is that of the driver's removal, and the mapping's follows it.
    if (line.ends_with("Mapped at:") && open_->violation.message.find("pending DMA") != line.npos)
      open_->violation.cause = {};
    if (place.file != nullptr) read_frame(line, place);
    if (open_->is_hidden) return {};
  }
  return fmt::format("{}{}\n", line, place.file != nullptr ? " at " + site_of(place) : "");
}

void KernelReports::start_if_heading(std::string_view line) {
  const auto* heading = std::ranges::find_if(
      kHeadings, [line](const Heading& one) { return line.starts_with(one.start); });
  if (heading == std::end(kHeadings)) return read_detail(line);
  // A forced panic, a BUG() and the reports of a hang all end in a panic.
  if (open_ && (open_->is_hidden || (line.starts_with(kPanicHeading) && open_->ends_in_a_panic)))
    return;
  finish();
  std::string_view rest = line.substr(heading->start.size());
  if (heading->rule == Rule::kLinuxMemoryError) rest = up_to(rest, " in ");
  if (heading->rule == Rule::kLinuxSleepInAtomic) rest = up_to(up_to(rest, " at "), ": ");
  // The address is also given as 0 if it is not canonical.
  if (rest.starts_with(" addr 0x0,")) rest = " which is NULL or not an address";
  rest = up_to(rest, ", ip 0x");
  if (rest.ends_with('.')) rest.remove_suffix(1);
  const bool is_warning = heading->start == kWarningHeading;
  open_ = {.violation = {heading->rule, is_warning ? "the kernel warns"
                                                   : fmt::format("{}{}", heading->label, rest)},
           .ends_in_a_panic = heading->rule == Rule::kDeadlock ||
                              heading->rule == Rule::kEndlessPoll ||
                              line.starts_with("BUG: failure at"),
           .needs_detail = is_warning || heading->rule == Rule::kLinuxMemoryError};
}

void KernelReports::read_detail(std::string_view line) {
  constexpr std::string_view kDmaPrefix = "DMA-API: ";
  if (!open_ || !std::exchange(open_->needs_detail, false)) return;
  Violation& violation = open_->violation;
  if (line.starts_with(kDmaPrefix)) {
    violation.rule = Rule::kLinuxDmaApi;
    violation.message = line;
  } else if (violation.rule == Rule::kLinuxMemoryError) {
    violation.message += ", in a " + lowered(up_to(line, " at addr"));
  } else if (!line.starts_with("Modules linked in")) {
    violation.message += fmt::format(": {}", line);
  }
}

// Lockdep names the lock's own line before the stack. Other reports list held locks there.
void KernelReports::read_frame(std::string_view line, const Cause& place) {
  Violation& violation = open_->violation;
  if (const char* what = std::exchange(open_->next_frame, nullptr)) {
    violation.state.push_back(fmt::format("the memory was {} at {}", what, site_of(place)));
    return;
  }
  const bool names_the_line = open_->has_stack || violation.rule == Rule::kLinuxLocking ||
                              line.starts_with(kWarningHeading);
  if (line.starts_with("RIP: ") || (violation.cause.file == nullptr && names_the_line))
    violation.cause = place;
}

// A line that only looks like a heading has no stack.
void KernelReports::finish() {
  std::optional<Report> report = std::exchange(open_, std::nullopt);
  if (report && (report->has_stack || report->is_hidden)) report_(std::move(report->violation));
}

void KernelReports::expect_panic(Violation violation) {
  finish();
  open_ = {.violation = std::move(violation), .is_hidden = true};
}

}  // namespace rc1000::platform
