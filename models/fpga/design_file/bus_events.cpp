#include "models/fpga/design_file/bus_events.h"

#include <algorithm>
#include <vector>

namespace rc1000::design_file {
namespace {

struct Event {
  int channel;
  bool valid;
  bool ready;
  std::size_t first_word;
};

std::vector<Event> events;
std::vector<std::uint64_t> payloads;
std::size_t next_payload = 0;

// A design file does not destroy its static objects (entry.cpp).
[[gnu::destructor]] void free_buffers() {
  events = std::vector<Event>();
  payloads = std::vector<std::uint64_t>();
}

}  // namespace

bool deliver_bus_events(const rc1000_environment& environment, std::uint64_t time_ps) {
  bool has_violation = false;
  if (environment.bus_event != nullptr) {
    if (events.size() > 1) std::ranges::sort(events, {}, &Event::channel);
    for (const Event& event : events) {
      const rc1000_bus_sample sample{time_ps, static_cast<std::uint32_t>(event.channel),
                                     event.valid, event.ready, &payloads[event.first_word]};
      has_violation = environment.bus_event(environment.bus_context, &sample) != 0 || has_violation;
    }
  }
  events.clear();
  payloads.clear();
  next_payload = 0;
  has_bus_events = false;
  return has_violation;
}

// The monitors import these two functions by DPI.
extern "C" void rc1000_bus_payload(long long word) {
  payloads.push_back(word);
}

extern "C" void rc1000_bus_event(int channel, std::uint8_t valid, std::uint8_t ready) {
  events.push_back({channel, valid != 0, ready != 0, next_payload});
  next_payload = payloads.size();
  has_bus_events = true;
}

}  // namespace rc1000::design_file
