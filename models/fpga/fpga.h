// The FPGA's socket on the board: its pins, and the one process that runs whatever is loaded.
//
// The clocks arrive as rates and make no events. The logic says when its outputs can next change;
// the process sleeps until then, or until an input changes. So outputs are always on time, and an
// input never lands in the FPGA's past.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <systemc>
#include <tlm>

#include "models/fpga/bank_port.h"
#include "models/fpga/command_monitor.h"
#include "models/fpga/input_registers.h"
#include "models/fpga/logic/design.h"
#include "models/fpga/logic/logic.h"
#include "models/fpga/logic/rtl_output.h"
#include "models/fpga/probes/probes.h"
#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class Fpga : public sc_core::sc_module {
 public:
  struct Params {
    Picoseconds configuration_time = 0;
    // If false: wake at every edge of any work, evaluate idle edges, and use no DMI.
    bool shortcuts = true;
    // A design that has had no exchange with the host for this long, and is all that keeps the
    // kernel running, is halted.
    Picoseconds silence_limit = kForever;
    // Receives what the RTL prints.
    std::function<void(const char* text)> print;
    std::uint64_t seed = 0;  // of its random numbers
    rc1000_jitter jitter{};
    bool fast = false;  // OpenSSL stands in for a datapath, which must be one of AES
  };

  sc_core::sc_in<Hertz> memory_clock{"memory_clock"};
  sc_core::sc_in<Hertz> core_clock{"core_clock"};
  sc_core::sc_in<bool> reset{"reset"};
  sc_core::sc_out<bool> configured{"configured"};

  sc_core::sc_out<unsigned> bank_request{"bank_request"};
  sc_core::sc_in<unsigned> bank_grant{"bank_grant"};
  sc_core::sc_vector<BankPort> banks{"banks", RC1000_CARD_BANKS};

  sc_core::sc_port<tlm::tlm_nonblocking_get_peek_if<std::uint8_t>> control{"control"};
  sc_core::sc_port<tlm::tlm_nonblocking_put_if<std::uint8_t>> status{"status"};
  sc_core::sc_in<bool> gpo{"gpo"};
  sc_core::sc_out<bool> gpi{"gpi"};

  Fpga(const sc_core::sc_module_name& name, Params params, Recorder& recorder);

  // Replaces the design. Blocks for the configuration time, at whose end comes the design's reset.
  void configure(const Design& design, const Cause& cause = {});
  // Ends the design's simulation: runs its final blocks, and reports a failure that is still
  // unreported. The design then does no more.
  void finish();
  bool is_configuring() const { return configuring_; }

  // Gives a design's signals their place in the waveform before it is loaded.
  void expect(const Design& design);
  // Is told of each access to the banks in a recorded run, DMI or not.
  void watch_banks(AccessWatcher watcher) { probes_.bank_watcher = std::move(watcher); }

  // Has the FPGA note what it writes to the banks, and check what it reads.
  void share(WrittenWords& written) { context_.written = &written; }

  // For someone who waits in vain: what the design is doing, whether it is at rest or has been
  // silent for its limit, and when it last had a word with the host.
  std::string describe() const;
  bool is_quiet() const;
  Picoseconds last_exchange() const { return last_exchange_; }

  // How often the process has run: a measure of the shortcuts, for tests.
  std::uint64_t wakeups() const { return wakeups_; }

 private:
  SC_HAS_PROCESS(Fpga);

  void end_of_elaboration() override;
  void end_of_simulation() override { finish(); }
  void step();
  void exchange_bytes();
  void follow_clocks();
  void begin_reset();
  Picoseconds reset_ends() const;
  Logic::Inputs sample_inputs() const;
  void enforce_silence_limit();
  void drive_outputs();
  void sleep();
  void catch_up();

  Params params_;
  Recorder& recorder_;
  Clocks clocks_{Clock(1), Clock(1), params_.jitter};
  Track configurations_;
  Signal configured_;
  Probes probes_;
  RtlOutput rtl_output_{recorder_, params_.print};
  Context context_;

  InputRegisters inputs_;
  CommandMonitor refusals_{recorder_};
  Design design_;
  std::unique_ptr<Logic> logic_;
  bool configuring_ = false;
  bool finished_ = false;
  bool reset_asserted_ = false;
  Edge last_memory_reset_edge_ = 0;
  Edge last_core_reset_edge_ = 0;
  Picoseconds last_exchange_ = 0;

  Picoseconds stepped_ = 0;
  bool inside_logic_ = false;
  std::uint64_t wakeups_ = 0;
  sc_core::sc_event reconfigured_;
  sc_core::sc_event_or_list input_changed_;
};

}  // namespace rc1000::fpga
