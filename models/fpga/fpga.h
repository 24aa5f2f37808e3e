// The FPGA's socket on the board: its pins, and the one process that runs whatever is loaded.
//
// The clocks arrive as rates and make no events. The shell says when its outputs can next change;
// the process sleeps until then, or until an input changes, and only then runs the edges that have
// passed. So outputs are always on time, an input never lands in the FPGA's past, and no other
// process, not even another FPGA, shortens a stretch.
#pragma once

#include <cstdint>
#include <optional>
#include <systemc>
#include <tlm>

#include "models/fpga/bank_port.h"
#include "models/fpga/design.h"
#include "models/fpga/shell.h"
#include "traces/recorder.h"

namespace rc1000::fpga {

class Fpga : public sc_core::sc_module {
 public:
  struct Params {
    Picoseconds configuration_time = 0;
    // If false: wake at every edge of any work, evaluate idle edges, and use no DMI.
    bool shortcuts = true;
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
  sc_core::sc_in<bool> gpo{"gpo"};   // the shell has no use for it
  sc_core::sc_out<bool> gpi{"gpi"};  // high while a lane is at work

  Fpga(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder);

  // Replaces the design. Blocks for the configuration time, during which the FPGA is blank.
  void configure(const Design& design, const Cause& cause = {});

  // Gives a design's signals their place in the waveform before it is loaded.
  void expect(const Design& design);
  // Is told of each access to the banks in a recorded run, DMI or not.
  void watch_banks(AccessWatcher watcher) { bank_watcher_ = std::move(watcher); }

  // How often the process has run: a measure of the shortcuts, for tests.
  std::uint64_t wakeups() const { return wakeups_; }

 private:
  SC_HAS_PROCESS(Fpga);

  void end_of_elaboration() override;
  void step();
  void catch_up(Picoseconds time);
  void catch_up_for_waveform();
  void sample_inputs();
  void sleep();
  void check_ratings(const Shell& shell);

  Params params_;
  Recorder& recorder_;
  Clocks clocks_{Clock(1), Clock(1)};
  AccessWatcher bank_watcher_;
  Track configurations_;
  Signal configured_;
  Probes probes_;
  std::optional<Shell> shell_;
  Picoseconds caught_up_ = 0;
  bool catching_up_ = false;
  bool in_reset_ = false;
  std::uint64_t wakeups_ = 0;
  sc_core::sc_event reconfigured_;
  sc_core::sc_event_or_list input_changed_;
};

}  // namespace rc1000::fpga
