// Parses the text that Verilated RTL prints.
#include "models/fpga/logic/rtl_output.h"

#include <cstdlib>
#include <filesystem>

#include "models/tlm/kernel_time.h"

namespace rc1000::fpga {

rc1000_environment RtlOutput::attached_to(rc1000_environment environment) {
  environment.context = this;
  environment.print = [](void* self, const char* text) {
    static_cast<RtlOutput*>(self)->take(text);
  };
  environment.cover = [](void* self, const rc1000_cover_point* point) {
    if (const Cover& cover = static_cast<RtlOutput*>(self)->cover_) cover(*point);
  };
  return environment;
}

// Verilator writes "[time] %Warning: file:line: message", and for its own warnings no time.
void RtlOutput::take(const char* text) {
  constexpr std::string_view kLabel = "%Warning: ";
  const std::string_view whole = text;
  const std::size_t label = whole.starts_with('[') ? whole.find("] ") + 2 : 0;
  const std::size_t place_end = whole.find(": ", label + kLabel.size());
  if (!whole.substr(label).starts_with(kLabel) || place_end == std::string_view::npos) {
    if (print_) print_(text);
    return;
  }
  const std::size_t place_start = label + kLabel.size();
  const std::string place(whole.substr(place_start, place_end - place_start));
  const std::size_t colon = place.rfind(':');
  std::string message(whole.substr(place_end + 2));
  message.erase(message.find_last_not_of('\n') + 1);
  if (const std::size_t top = (" " + message).find(" TOP."); top != std::string::npos)
    message.erase(top, 4);

  const std::string file = std::filesystem::path(place.substr(0, colon)).filename();
  recorder_.report(
      {Severity::kWarning,
       "design-warning",
       "the design warns: " + message,
       label != 0 ? std::strtoull(text + 1, nullptr, 10) : now(),
       {.file = files_.insert(file).first->c_str(),
        .line = static_cast<int>(std::strtol(place.c_str() + colon + 1, nullptr, 10))}});
}

}  // namespace rc1000::fpga
