// All checks of a program that uses the host API. Each check keeps its own state, and the host API
// calls it directly. The rules about a device's registers are checked in the device's model.
#pragma once

#include <array>
#include <deque>

#include "platform/checker/handler_sleep_check.h"
#include "platform/checker/interrupt_check.h"
#include "platform/checker/leak_check.h"
#include "platform/checker/register_race_check.h"
#include "platform/checker/sram_pointer_check.h"
#include "platform/checker/waits.h"

namespace rc1000::platform {

// Forwards the CallObserver events to every check that observes calls.
class Checker final : public CallObserver {
 public:
  // Construct it during elaboration. `network` is null if there is one node.
  Checker(const Settings& settings, const Nodes& nodes, const Network* network,
          Scheduler& scheduler, Recording& recording);

  Callers callers;
  PolicyActions actions;
  HangReporter hangs;
  LoopCheck loops;
  Waits waits;
  std::deque<MappingTable> mappings;  // by node
  SramPointerCheck sram_pointers;
  LeakCheck leaks;
  RegisterRaceCheck races;
  HandlerSleepCheck handler_sleeps;
  ModuleList<InterruptCheck> interrupts;  // in the order of Nodes::devices

  void before_call(const Cause& call) override;
  void after_call(const Call& call, rc1000_status status) override;
  void at_close(const Cause& closing) override;
  // Called if the program exits while the machine is open.
  void at_exit_without_close();

 private:
  std::array<CallObserver*, 4> observers_{&loops, &sram_pointers, &leaks, &handler_sleeps};
};

}  // namespace rc1000::platform
