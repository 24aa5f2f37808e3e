#include "base/diagnostics.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

#include "base/quoting.h"
#include "base/units.h"

namespace rc1000 {
namespace {

// Limits the diagnostics of one rule that have no source line. Their messages contain addresses, so
// there could be millions of different ones.
constexpr unsigned kMaxWithoutALine = 20;

}  // namespace

std::string site_of(const Cause& cause) {
  if (cause.file == nullptr) return "an unknown line";
  return cause.line != 0 ? fmt::format("{}:{}", cause.file, cause.line) : cause.file;
}

std::string thread_of(const Cause& cause) {
  if (cause.is_in_handler) return "the handler";
  return cause.thread == 0 ? "main" : fmt::format("thread{}", cause.thread);
}

std::string value_text(std::uint64_t value, const Cause& cause, unsigned min_digits) {
  return cause.is_secret ? "(redacted)" : fmt::format("0x{:0{}x}", value, min_digits);
}

const char* name_of(Severity severity) {
  return severity == Severity::kError ? "error" : "warning";
}

std::string describe(const Diagnostic& diagnostic) {
  const Cause& cause = diagnostic.cause;
  return fmt::format("{} [{}{}]", diagnostic.message, diagnostic.rule,
                     cause.file != nullptr ? ", " + site_of(cause) : "");
}

std::string diagnostic_as_json(const Diagnostic& diagnostic) {
  std::string json = fmt::format(
      R"({{"severity":"{}","rule":{},"message":{},"time_s":{:.12f})", name_of(diagnostic.severity),
      json_string(diagnostic.rule), json_string(diagnostic.message),
      static_cast<double>(diagnostic.time_ps) / static_cast<double>(kSecond));
  const auto add = [&json](const char* key, const std::string& text) {
    if (!text.empty()) json += fmt::format(R"(,"{}":{})", key, json_string(text));
  };
  add("device", diagnostic.device);
  add("register", diagnostic.place);
  if (const Cause& cause = diagnostic.cause; cause.file != nullptr)
    json += fmt::format(R"(,"file":{},"line":{})", json_string(cause.file), cause.line);
  add("mend", diagnostic.fix);
  std::vector<std::string> state(diagnostic.state.size());
  std::ranges::transform(diagnostic.state, state.begin(), json_string);
  if (!state.empty()) json += fmt::format(R"(,"state":[{}])", fmt::join(state, ","));
  return json + "}";
}

void print_diagnostic(const Diagnostic& diagnostic) {
  std::string text = fmt::format("rc1000: {}: {}\n", name_of(diagnostic.severity),
                                 printable(describe(diagnostic)));
  const auto add = [&text](std::string_view label, const std::string& value) {
    if (!value.empty()) text += fmt::format("  {:<10}{}\n", label, printable(value));
  };
  if (diagnostic.policy) add("time:", format_instant(diagnostic.time_ps));
  add("register:", diagnostic.place);
  add("fix:", diagnostic.fix);
  for (const std::string& line : diagnostic.state) {
    add(&line == diagnostic.state.data() ? "state:" : "", line);
  }
  std::fputs(text.c_str(), stderr);
}

Diagnostics::Diagnostics(Listener listener) : listener_(std::move(listener)) {
  for (const RuleInfo& info : rule_table()) set_policy(info.rule, info.policy);
}

std::optional<Diagnostic> Diagnostics::classify(Violation violation, std::uint64_t time_ps) {
  const Policy chosen = policy(violation.rule);
  const std::uint64_t call = violation.cause.call;
  if (chosen == Policy::kOff || (call != 0 && std::ranges::count(failed_calls_, call) > 0)) {
    return std::nullopt;
  }
  if (chosen != Policy::kWarn) failed_calls_[failures_++ % failed_calls_.size()] = call;

  const RuleInfo& info = info_of(violation.rule);
  if (const auto own = fixes_.find(violation.rule); own != fixes_.end() && violation.fix.empty())
    violation.fix = own->second;
  return Diagnostic{chosen == Policy::kWarn ? Severity::kWarning : Severity::kError,
                    std::string(info.name),
                    std::move(violation.message),
                    time_ps,
                    violation.cause,
                    chosen,
                    std::move(violation.place),
                    violation.fix.empty() ? std::string(info.fix) : std::move(violation.fix),
                    std::move(violation.state)};
}

bool Diagnostics::report(const Diagnostic& diagnostic) {
  if (!is_new(diagnostic)) return false;
  all_.push_back(diagnostic);
  if (listener_) listener_(diagnostic);
  return true;
}

bool Diagnostics::is_new(const Diagnostic& diagnostic) {
  const Cause& cause = diagnostic.cause;
  if (cause.file != nullptr) {
    return seen_
        .emplace(diagnostic.rule, cause.file, cause.line, diagnostic.place, diagnostic.device)
        .second;
  }
  unsigned& count = without_a_line_[diagnostic.rule];
  const bool fresh = count < kMaxWithoutALine &&
                     seen_.emplace(diagnostic.rule, diagnostic.message, 0, "", "").second;
  count += fresh ? 1 : 0;
  return fresh;
}

}  // namespace rc1000
