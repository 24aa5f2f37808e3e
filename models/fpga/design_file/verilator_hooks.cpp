#include "models/fpga/design_file/verilator_hooks.h"

#include <verilated.h>

#include <array>
#include <cstdarg>
#include <cstdio>
#include <string>

#include "models/fpga/design_file/rtl_stop.h"

namespace {

// $error and $fatal print their message, and then stop.
thread_local std::string last_printed;

[[noreturn]] void stop(const char* file, int line, const std::string& reason) {
  const std::string path = file != nullptr ? file : "";
  const std::string name = path.substr(path.rfind('/') + 1);
  throw rc1000::design_file::RtlStop(
      name.empty() ? reason : name + ":" + std::to_string(line) + ": " + reason);
}

}  // namespace

int rc1000_rtl_printf(const char* format, ...) {
  std::array<char, 512> text{};
  va_list arguments;
  va_start(arguments, format);
  const int length = std::vsnprintf(text.data(), text.size(), format, arguments);
  va_end(arguments);
  last_printed = text.data();
  return length;
}

void vl_stop(const char* filename, int linenum, const char* /*hier*/) {
  // Verilator writes "[time] %Error: file:line: Assertion failed in scope: message".
  const std::size_t start = last_printed.find("Assertion failed");
  const std::string message = start != std::string::npos ? last_printed.substr(start) : "$stop";
  last_printed.clear();
  stop(filename, linenum, message.substr(0, message.find('\n')));
}

void vl_finish(const char* filename, int linenum, const char* /*hier*/) {
  stop(filename, linenum, "$finish");
}

void vl_fatal(const char* filename, int linenum, const char* /*hier*/, const char* msg) {
  stop(filename, linenum, msg);
}
