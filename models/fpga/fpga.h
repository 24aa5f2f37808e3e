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
#include "traces/diagnostics.h"

namespace rc1000::fpga {

class Fpga : public sc_core::sc_module {
 public:
  struct Params {
    Picoseconds configuration_time = 0;
    bool shortcuts =
        true;  // false: wake at every edge of any work, evaluate idle edges, use no DMI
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

  Fpga(const sc_core::sc_module_name& name, const Params& params, Diagnostics& diagnostics);

  // Replaces the design. Blocks for the configuration time, during which the FPGA is blank.
  void configure(const Design& design);

  // How often the process has run: a measure of the shortcuts, for tests.
  std::uint64_t wakeups() const { return wakeups_; }

 private:
  SC_HAS_PROCESS(Fpga);

  void end_of_elaboration() override;
  void step();
  void catch_up();
  void sample_inputs();
  void sleep();
  void check_ratings(const Shell& shell);

  Params params_;
  Diagnostics& diagnostics_;
  Clocks clocks_{Clock(1), Clock(1)};
  std::optional<Shell> shell_;
  bool in_reset_ = false;
  std::uint64_t wakeups_ = 0;
  sc_core::sc_event reconfigured_;
  sc_core::sc_event_or_list input_changed_;
};

}  // namespace rc1000::fpga
