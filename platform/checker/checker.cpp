#include "platform/checker/checker.h"

#include "platform/checker/policies.h"

namespace rc1000::platform {

Checker::Checker(const Settings& settings, const Nodes& nodes, const Network* network,
                 Scheduler& scheduler, Recording& recording)
    : callers(scheduler, recording.recorder()),
      actions(callers, scheduler, recording),
      hangs(callers, nodes, network, recording.recorder()),
      loops(settings.number("check.poll_limit"), callers, nodes, hangs, actions,
            recording.recorder()),
      waits(scheduler, loops, hangs),
      sram_pointers(callers),
      leaks(nodes, mappings, recording.recorder()),
      races(scheduler),
      handler_sleeps(recording.recorder()) {
  recording.recorder().on_violation([this](Violation& violation) {
    for (const auto& check : interrupts) check->attribute_to_handler(violation);
  });
  apply_policies(settings, recording.recorder().checker());
  for (const auto& node : nodes) {
    mappings.emplace_back(*node);
    for (const auto& device : node->devices) {
      interrupts.push_back(std::make_unique<InterruptCheck>(
          fmt::format("interrupt_check{}", interrupts.size()).c_str(), *device, node->devices));
    }
  }
}

void Checker::before_call(const Cause& call) {
  for (CallObserver* observer : observers_) observer->before_call(call);
}

void Checker::after_call(const Call& call, rc1000_status status) {
  for (CallObserver* observer : observers_) observer->after_call(call, status);
}

void Checker::at_exit_without_close() {
  for (const auto& check : interrupts) check->at_exit();
  leaks.at_exit_without_close();
}

void Checker::at_close(const Cause& closing) {
  for (CallObserver* observer : observers_) observer->at_close(closing);
}

}  // namespace rc1000::platform
