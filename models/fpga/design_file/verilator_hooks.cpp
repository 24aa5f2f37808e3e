// Replaces Verilator's handlers for printing, $stop, $finish and fatal errors, so that a failure of
// the RTL throws RtlStop and does not end the process.
#include "models/fpga/design_file/verilator_hooks.h"

#include <climits>
#include <cstdarg>
#include <cstdio>
#include <sstream>
#include <string>
#include <utility>

#include "models/fpga/design_file/rtl_context.h"
#include "models/fpga/design_file/source_facts.h"

namespace {

using rc1000::design_file::RtlContext;

// Verilator writes "[time] %Error: file:line: Assertion failed in TOP.scope: message". From version
// 5.010, the label of a $fatal is "%Fatal".
constexpr std::string_view kFailure = "Assertion failed in TOP.";

std::string with_name_of_memory_file(std::string text) {
  if (RtlContext::current == nullptr) return text;
  const auto& [copy, name] = RtlContext::current->memory_file;
  const std::size_t start = copy.empty() ? std::string::npos : text.find(copy);
  return start != std::string::npos ? text.replace(start, copy.size(), name) : text;
}

[[noreturn]] void stop(const char* file, int line, const std::string& reason) {
  const std::string path = with_name_of_memory_file(file != nullptr ? file : "");
  const std::string name = path.substr(path.rfind('/') + 1);
  // The RTL shell's checker reports errors of the datapath, so omit the checker's own file and
  // line.
  if (name == "shell_checker.sv")
    throw rc1000::design_file::RtlStop(reason.substr(reason.find(": ") + 2));
  throw rc1000::design_file::RtlStop(
      name.empty() ? reason : name + ":" + std::to_string(line) + ": " + reason);
}

}  // namespace

RtlContext::RtlContext(const rc1000_environment& given) : environment(given) {
  assertOn(false);
  randReset(given.random_initial != 0 ? 2 : 0);
  randSeed(static_cast<int>(given.seed % INT_MAX) + 1);  // 0 would select a random seed
  std::istringstream text(given.plusargs != nullptr ? given.plusargs : "");
  commandArgs(0, static_cast<const char**>(nullptr));  // $test$plusargs fails without this
  for (std::string word; text >> word;) {
    const char* argument = word.c_str();
    commandArgsAdd(1, &argument);
  }
  threads(1);
  traceEverOn(true);
  current = this;
}

int rc1000_rtl_printf(const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(nullptr, 0, format, arguments);
  va_end(arguments);
  RtlContext* context = RtlContext::current;
  if (length < 0 || context == nullptr) return length;
  ++context->prints;

  std::string text(length, '\0');
  va_start(arguments, format);
  std::vsnprintf(text.data(), text.size() + 1, format, arguments);
  va_end(arguments);
  text = with_name_of_memory_file(std::move(text));
  if (text.starts_with("%Warning") && text.find("$readmem file not found") != std::string::npos)
    throw rc1000::design_file::RtlStop(text.substr(0, text.find('\n')));
  const std::size_t failure = text.find(kFailure);
  const auto has_label = [&](const char* label) { return text.find(label) < failure; };
  if (failure != std::string::npos && (has_label("] %Error: ") || has_label("] %Fatal: "))) {
    const std::size_t start = failure + kFailure.size();
    context->last_error = "Assertion failed in " + text.substr(start, text.find('\n') - start);
  } else if (context->environment.print != nullptr) {
    context->environment.print(context->environment.context, text.c_str());
  }
  return length;
}

void vl_stop(const char* filename, int linenum, const char* /*hier*/) {
  RtlContext* context = RtlContext::current;
  const bool has_message = context != nullptr && !context->last_error.empty();
  stop(filename, linenum, has_message ? std::exchange(context->last_error, {}) : "$stop");
}

void vl_finish(const char* filename, int linenum, const char* /*hier*/) {
  stop(filename, linenum, "$finish");
}

void vl_fatal(const char* filename, int linenum, const char* /*hier*/, const char* msg) {
  const std::string_view loops = rc1000::design_file::source_facts.combinational_loops;
  if (std::string_view(msg).find("converge") == std::string_view::npos)
    stop(filename, linenum, msg);
  stop(nullptr, 0,
       loops.empty() ? "the logic does not settle: it has a combinational loop, or clocks or "
                       "resets that trigger each other. To see a loop's signals, remove any "
                       "`lint_off UNOPTFLAT` and build again"
                     : "a combinational loop does not settle: " + std::string(loops));
}
