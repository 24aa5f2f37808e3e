#include "sw/guest/guest_request.h"

#include <utility>

#include "platform/machine/installation.h"

namespace rc1000::guest {

std::vector<std::string> driver_arguments(const platform::Settings& settings) {
  std::vector<std::string> words;
  for (const auto& [key, parameter] : {std::pair("fpga.fifo_depth", "fifo_depth"),
                                       {"sram.access_cycles", "access_cycles"},
                                       {"driver.retries", "retries"}}) {
    if (settings.is_set(key))
      words.push_back(fmt::format("rc1000.{}={}", parameter, settings.number(key)));
  }
  if (settings.text("driver.strategy") == "overlapped") words.emplace_back("rc1000.overlapped=1");
  return words;
}

std::filesystem::path default_guest_folder(GuestKind kind) {
  return platform::library_folder() / (kind == GuestKind::kQemu ? "rc1000/guest" : "rc1000/uml");
}

std::string name_in_guest(const std::filesystem::path& path) {
  const std::filesystem::path whole = absolute(path).lexically_normal();
  return (whole.has_filename() ? whole : whole.parent_path()).filename();
}

}  // namespace rc1000::guest
