#include "platform/checker/hang_reporter.h"

#include <algorithm>

#include "base/units.h"
#include "models/tlm/reporting.h"

namespace rc1000::platform {
namespace {

constexpr std::size_t kMaxNodesShown = 4;

bool is_enabled(const std::unique_ptr<Device>& device) {
  return device->function().decodes();
}

std::string activity_of(const Caller& caller) {
  if (caller.function == nullptr) {
    return caller.is_handler && !caller.is_in_user_code ? "waits to be called"
                                                        : "runs its own code";
  }
  const std::string call =
      fmt::format("{}() at {}", name_of_call(caller.function), site_of(caller.call));
  if (caller.awaited == nullptr) return "is in " + call;
  return fmt::format("has waited since {} for {}, in {}", format_instant(caller.since),
                     (*caller.awaited)(), call);
}

}  // namespace

std::vector<Device*> devices_in_use(const Node& node) {
  std::vector<Device*> devices;
  for (const auto& device : node.devices) {
    if (is_enabled(device)) devices.push_back(device.get());
  }
  if (devices.empty()) devices.push_back(node.devices.begin()->get());
  return devices;
}

void HangReporter::report(Rule rule, const std::string& message, const std::string& place,
                          const Cause& cause) {
  for (Device* device : nodes_.devices) device->note_timeout();
  if (recorder_.checks(rule)) flag(recorder_, {rule, message, place, cause, {}, state()});
}

std::vector<const Node*> HangReporter::nodes_to_show() const {
  const unsigned first = callers_.current().node;
  std::vector<const Node*> shown = {nodes_[first].get()};
  for (const auto& node : nodes_) {
    if (node->number != first && shown.size() < kMaxNodesShown &&
        std::ranges::any_of(node->devices, is_enabled)) {
      shown.push_back(node.get());
    }
  }
  return shown;
}

std::vector<std::string> HangReporter::state() const {
  const auto on = [this](unsigned node) {
    return nodes_.size() > 1 ? fmt::format("node {}: ", node) : "";
  };
  std::vector<std::string> lines;
  for (const auto& [thread, caller] : callers_) {
    lines.push_back(fmt::format("{}{} {}", on(caller.node), caller.name, activity_of(caller)));
  }
  for (const Node* node : nodes_to_show()) {
    for (Device* device : devices_in_use(*node)) {
      for (const std::string& line : device->state()) lines.push_back(on(node->number) + line);
    }
  }
  for (unsigned node = 0; network_ != nullptr && node < nodes_.size(); ++node) {
    if (const auto outage = network_->outage_of(node)) lines.push_back(outage->what);
  }
  return lines;
}

}  // namespace rc1000::platform
