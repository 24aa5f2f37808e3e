#include "platform/machine/faults.h"

#include "base/error.h"
#include "base/text.h"
#include "platform/machine/schedule.h"

namespace rc1000::platform {

bool is_exposed_to_faults(const Settings& settings, std::string_view device, unsigned node) {
  const std::string only_device = lowered(trimmed(settings.text("fault.device")));
  if (!only_device.empty() && only_device != device) return false;
  const std::string& chosen = settings.text("fault.node");
  if (trimmed(chosen).empty()) return true;
  const std::uint64_t nodes = settings.number("cluster.nodes");
  try {
    const std::uint64_t number = parse_quantity(chosen, Dimension::kCount);
    if (number < nodes) return number == node;
    throw bad_input("names no node: with cluster.nodes = {}, the last is {}", nodes, nodes - 1);
  } catch (const Error& reason) {
    throw bad_input("fault.node = {} {}", chosen, reason.what());
  }
}

Fault device_fault(const Settings& settings, std::string_view key, std::string_view device,
                   unsigned node) {
  const bool is_exposed = is_exposed_to_faults(settings, device, node);
  std::uint64_t seed = scramble(settings.number("seed"));
  for (const std::string_view name : {key, device}) {
    for (const char letter : name) seed = scramble(seed + static_cast<unsigned char>(letter));
  }
  const std::uint64_t limit = settings.number("fault.limit");
  const bool is_cluster = settings.number("cluster.nodes") > 1;
  return Fault({std::string(key), is_exposed ? settings.number(key) : 0, seed + scramble(node),
                settings.number("fault.delay"), settings.window("fault.window"),
                limit != 0 ? limit : UINT64_MAX,
                is_cluster ? fmt::format("on node {}, ", node) : "", node,
                Schedule::instance().fault_chooser(key.substr(key.find('.') + 1), device, node,
                                                   is_exposed)});
}

}  // namespace rc1000::platform
