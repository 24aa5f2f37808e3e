#include "platform/host_api/waits.h"

#include "base/at_exit.h"
#include "base/units.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"
#include "platform/checker/device_state.h"
#include "platform/host_api/loops.h"
#include "platform/host_api/verdicts.h"

namespace rc1000::platform {
namespace {

constexpr std::size_t kMostNodesShown = 4;

std::string doing_of(const Caller& caller) {
  if (caller.function == nullptr) {
    return caller.is_handler && !caller.is_handling ? "waits to be called" : "runs its own code";
  }
  const std::string call =
      fmt::format("{}() at {}", name_of_call(caller.function), site_of(caller.call));
  if (caller.awaited == nullptr) return "is in " + call;
  return fmt::format("has waited since {} for {}, in {}", format_instant(caller.since),
                     (*caller.awaited)(), call);
}

}  // namespace

bool wait_for_it(Machine& machine, const Call& call, const Wait& wait) {
  using enum Scheduler::Ending;
  Caller& caller = call.caller;
  caller.awaited = &wait.what;
  const AtExit forget([&caller] { caller.awaited = nullptr; });  // the call may go on without it
  caller.until = later_by(now(), wait.timeout);
  const auto is_cut_short = [&] { return wait.ends_at_a_finding && caller.late_failure; };
  const Scheduler::Ending ending = machine.scheduler.await(
      [&] { return is_cut_short() || wait.is_over(); }, wait.changed, wait.timeout, wait.kind);
  if (is_cut_short()) fail_for_violations(call);
  if (ending == kOver) {
    if (wait.ends_at_a_finding) machine.loops.polls.progressed();
    return true;
  }

  // The limit on loops goes first, since no more is said of a call that has failed.
  note_poll(machine, call, {Poll::Kind::kWait, static_cast<std::uint64_t>(call.cause.line)});
  fail_for_own_violation(call);
  if (wait.may_time_out) return false;
  if (ending == kGivenUp && wait.at_standstill) wait.at_standstill();
  const std::string message =
      ending == kTimedOut
          ? fmt::format("{} did not come within {}", wait.what(),
                        format_quantity(wait.timeout, Dimension::kTime))
          : fmt::format("the wait for {} can never end: the whole machine is at rest", wait.what());
  flag_hang(machine, ending == kTimedOut ? Rule::kTimeout : Rule::kDeadlock, message, {},
            call.cause);
  const bool is_card = wait.device != nullptr && wait.device->is_card();
  throw Error(ending == kTimedOut ? RC1000_E_TIMEOUT : RC1000_E_DEADLOCK, "{}{}", message,
              is_card ? "; " + wait.device->node.models.board.fpga.describe() : "");
}

void flag_hang(Machine& machine, Rule rule, const std::string& message, const std::string& place,
               const Cause& cause) {
  for (const auto& node : machine.nodes) node->models.board.plx.dma_engine().note_timeout();
  if (!machine.recorder.checks(rule)) return;
  flag(machine.recorder,
       {rule, message, place, cause, {}, state_of_parties(machine, caller_in(machine).node)});
}

std::vector<rc1000_node*> nodes_of_interest(const Machine& machine, unsigned first) {
  std::vector<rc1000_node*> nodes = {machine.nodes[first].get()};
  for (const auto& node : machine.nodes) {
    const bool is_in_use = node->models.board.plx.decodes() || node->models.gpu.decodes();
    if (is_in_use && node->number != first && nodes.size() < kMostNodesShown)
      nodes.push_back(node.get());
  }
  return nodes;
}

std::vector<std::string> state_of_parties(const Machine& machine, unsigned first) {
  const auto on = [&machine](unsigned node) {
    return machine.nodes.size() > 1 ? fmt::format("node {}: ", node) : "";
  };
  std::vector<std::string> lines;
  lines.reserve(machine.callers.size());
  for (const auto& [thread, caller] : machine.callers) {
    lines.push_back(fmt::format("{}{} {}", on(caller.node), caller.name, doing_of(caller)));
  }
  for (rc1000_node* node : nodes_of_interest(machine, first)) {
    for (const std::string& line : state_of_devices(node->models))
      lines.push_back(on(node->number) + line);
  }
  for (unsigned node = 0; machine.network != nullptr && node < machine.nodes.size(); ++node) {
    if (const auto outage = machine.network->outage_of(node)) lines.push_back(outage->what);
  }
  return lines;
}

}  // namespace rc1000::platform
