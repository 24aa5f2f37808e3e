#include "models/fpga/design_file/verilator_hooks.h"

#include <cstdarg>
#include <cstdio>
#include <string>
#include <utility>

#include "models/fpga/design_file/rtl_context.h"

namespace {

using rc1000::design_file::RtlContext;

// Verilator writes "[time] %Error: file:line: Assertion failed in TOP.scope: message".
constexpr std::string_view kFailure = "Assertion failed in TOP.";

[[noreturn]] void stop(const char* file, int line, const std::string& reason) {
  const std::string path = file != nullptr ? file : "";
  const std::string name = path.substr(path.rfind('/') + 1);
  // What the RTL shell's checker finds is the datapath's fault, so its own place would mislead.
  if (name == "shell_checker.sv")
    throw rc1000::design_file::RtlStop(reason.substr(reason.find(": ") + 2));
  throw rc1000::design_file::RtlStop(
      name.empty() ? reason : name + ":" + std::to_string(line) + ": " + reason);
}

}  // namespace

int rc1000_rtl_printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(nullptr, 0, format, arguments);
  va_end(arguments);
  RtlContext* context = RtlContext::current;
  if (length < 0 || context == nullptr) return length;

  std::string text(length, '\0');
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  va_end(arguments);
  const std::size_t failure = text.find(kFailure);
  if (failure != std::string::npos && text.rfind("] %Error: ", failure) != std::string::npos) {
    const std::size_t start = failure + kFailure.size();
    context->last_error = "Assertion failed in " + text.substr(start, text.find('\n') - start);
  } else if (context->environment.print != nullptr) {
    context->environment.print(context->environment.context, text.c_str());
  }
  return length;
}

// In place of Verilator's vl_rand64(), whose one generator all the models on a thread would share.
// This is SplitMix64.
// NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the linker's
extern "C" std::uint64_t __wrap__Z9vl_rand64v() {
  if (RtlContext::current == nullptr) return 0;
  std::uint64_t bits = RtlContext::current->environment.seed += 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

void vl_stop(const char* filename, int linenum, const char* /*hier*/) {
  RtlContext* context = RtlContext::current;
  const bool explained = context != nullptr && !context->last_error.empty();
  stop(filename, linenum, explained ? std::exchange(context->last_error, {}) : "$stop");
}

void vl_finish(const char* filename, int linenum, const char* /*hier*/) {
  stop(filename, linenum, "$finish");
}

void vl_fatal(const char* filename, int linenum, const char* /*hier*/, const char* msg) {
  stop(filename, linenum, msg);
}
