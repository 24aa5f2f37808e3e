// A GPU on a PCIe link: registers (gpu.rdl), a queue of commands in host memory (gpu_queue.h),
// device memory, and two engines that can work at once, one for copies and one for kernels.
//
// Commands start in order. Every opcode but the two copies launches a kernel from a KernelTable.
#pragma once

#include <rc1000/gpu_queue.h>

#include <cstdint>
#include <string>
#include <systemc>

#include "models/gpu/copy_engine.h"
#include "models/gpu/kernel.h"
#include "models/pci/function.h"
#include "models/tlm/lazy_memory.h"
#include "models/tlm/register_file.h"

namespace rc1000::gpu {

class Gpu : public pci::Function {
 public:
  struct Params {
    std::uint64_t memory_bytes = 0;
    Picoseconds launch_latency = 0;  // before a kernel runs; the device's timer omits it
    Faults faults;
    Fault watchdog;  // an injected kernel hang; may occur at each launch
  };

  Gpu(const sc_core::sc_module_name& name, const Params& params, KernelTable kernels,
      Recorder& recorder);

  // Whether a command or a reset is in progress. Deadlock detection uses this.
  bool is_busy() const;

  const RegisterFile& register_file() const { return registers_; }

 private:
  SC_HAS_PROCESS(Gpu);

  // A command that has been fetched. `cause` is the trace record and host API call that led to it.
  struct Work {
    rc1000_gpu_command command{};
    std::uint32_t number = 0;
    Cause cause;
    Kernel* kernel = nullptr;  // null for a copy
  };
  struct Engine {
    Engine(Recorder& recorder, const std::string& path, const traces::States& states);

    Track commands;
    Signal state;
    bool busy = false;
    Work work;
    Picoseconds started = 0;
  };

  void bar_transport(unsigned bar, tlm::tlm_generic_payload& payload,
                     sc_core::sc_time& delay) override;
  unsigned bar_debug(unsigned bar, tlm::tlm_generic_payload& payload) override;
  void ring_doorbell(const Cause& cause);
  std::uint32_t ring_size() const;
  bool halted() const;
  std::uint64_t address_of_command(std::uint32_t number) const;
  std::uint32_t read_retired() const;
  void drive_outputs();

  void dispatch();
  void dispatch_one();
  void assign(Engine& engine, const Work& work);
  void finish_reset();
  void run_copies();
  void run_launches();
  // launch() validates a command and waits for the launch latency. It then calls execute(), which
  // waits for the kernel's duration and computes the output.
  void launch(const Work& work);
  void execute(const Work& work, const std::vector<Kernel::Range>& ranges);
  // Waits for `duration`. Returns false if a reset ends the wait early.
  bool work_for(Picoseconds duration);
  void retire(Engine& engine);
  void write_timestamps(const Engine& engine);
  void note_change(const Kernel::Range& range, const Kernel* author = nullptr);

  // gpu_rules.cpp
  void check_mastering(std::uint32_t submitted, const Cause& cause);
  // `place` is the name of the register that was written.
  void check_queue_is_empty(const char* place, const Cause& cause);
  // Simulates an injected kernel hang: waits for the watchdog, clears device memory, and halts.
  void hang(const Work& work);
  void report_violations(const Work& work, const Kernel::Execution& execution);
  // Stops the queue, sets the FAULT register to `code`, and raises the fault interrupt. Returns
  // false, with no effect, during a reset or if the queue has already stopped at this or an older
  // command.
  bool halt(unsigned code, const Work& work);
  // These two call halt() and report a diagnostic: for a bad command or a failed kernel, and for a
  // failed DMA request.
  void fault(unsigned code, const Work& work, const std::string& detail);
  void bus_fault(const Work& work, const pci::Request& request);

  // Suspends the calling thread until the condition holds.
  template <typename Condition>
  void wait_until(Condition condition) {
    while (!condition()) sc_core::wait(anything_changed_);
  }
  void notify_change() { changed_.notify(sc_core::SC_ZERO_TIME); }
  bool engines_idle() const { return !copies_.busy && !launches_.busy; }

  Picoseconds launch_latency_;
  Fault watchdog_;
  KernelTable kernels_;
  Recorder& recorder_;
  RegisterFile registers_;
  LazyMemory memory_;
  CopyEngine copy_engine_;
  pci::Request fetch_;

  Engine copies_;
  Engine launches_;
  Track executions_;
  Signal queue_state_;
  Signal submitted_;
  Signal retired_;
  std::uint32_t dispatched_ = 0;
  std::uint32_t faulty_command_ = 0;
  Cause doorbell_cause_;
  Cause interrupt_cause_;
  Picoseconds kernel_time_ = 0;
  bool resetting_ = false;
  sc_core::sc_event changed_;
  sc_core::sc_event_or_list anything_changed_;  // a temporary list would leak at shutdown
};

}  // namespace rc1000::gpu
