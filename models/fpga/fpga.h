// The FPGA on the board: its pins, and the one SystemC process that runs the loaded design.
//
// The clock inputs carry frequencies and generate no events. The logic reports when its outputs can
// next change; the process sleeps until then, or until an input changes. So outputs always change
// at the right time, and an input never changes at a time that the logic has already simulated.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <systemc>
#include <tlm>

#include "models/fpga/bank_port.h"
#include "models/fpga/buses/interfaces.h"
#include "models/fpga/command_monitor.h"
#include "models/fpga/input_registers.h"
#include "models/fpga/logic/design.h"
#include "models/fpga/logic/logic.h"
#include "models/fpga/logic/rtl_output.h"
#include "models/fpga/probes/probes.h"
#include "models/fpga/window_port.h"
#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class Fpga : public sc_core::sc_module {
 public:
  struct Params {
    Picoseconds configuration_time = 0;
    // If false, the speed optimisations are off: the process wakes at every edge while the design
    // is busy, idle edges are evaluated, and DMI is not used.
    bool shortcuts = true;
    // A design is halted if it has exchanged no byte with the host for this long and no other
    // process has an event pending.
    Picoseconds silence_limit = kForever;
    // Receives what the RTL prints.
    std::function<void(const char* text)> print;
    std::uint64_t seed = 0;  // for the RTL's random numbers
    rc1000_jitter jitter{};
    bool fast = false;            // OpenSSL replaces the datapath, which must implement AES
    bool random_initial = false;  // the RTL's variables start at values from the seed
    std::string plusargs = {};
    RtlOutput::Cover cover = {};
    // For a bus design: the probability of a stall in units of 2^-16, and the time that it has to
    // answer an access.
    std::uint16_t stall_probability = 0;
    Picoseconds window_timeout = kSecond;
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

  // Only a bus design uses these three.
  WindowPort window;
  sc_core::sc_in<unsigned> host_request{"host_request"};
  sc_core::sc_out<bool> irq{"irq"};

  Fpga(const sc_core::sc_module_name& name, Params params, Recorder& recorder);

  // Replaces the design. Blocks for the configuration time. The design is reset at the end of that
  // time.
  void configure(const Design& design, const Cause& cause = {});
  // Ends the design's simulation: runs its final blocks, and reports any failure that has not been
  // reported yet. The design is not evaluated afterwards.
  void finish();
  bool is_configuring() const { return configuring_; }
  // Null unless a bus design is loaded.
  const std::shared_ptr<const Interfaces>& interfaces() const { return interfaces_; }

  // Declares a design's signals in the waveform before the design is loaded.
  void expect(const Design& design);
  // In a recorded run, `watcher` is called for each access to the banks, including DMI accesses.
  void watch_banks(BankWatcher watcher) { probes_.bank_watcher = std::move(watcher); }

  // Makes the FPGA mark the words that it writes in `written`, and check its reads against it.
  void share(WrittenWords& written) { context_.written = &written; }

  // For deadlock and timeout reports: the design's state as text, whether it is idle or has
  // exceeded the silence limit, and when it last exchanged a byte with the host.
  std::string describe() const;
  bool is_quiet() const;
  Picoseconds last_exchange() const { return last_exchange_; }

  // Runs the logic, which may lag behind the SystemC kernel, up to just before the current time.
  void catch_up();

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
  void enforce_window_timeout();
  void drive_outputs();
  void sleep();

  Params params_;
  Recorder& recorder_;
  Clocks clocks_{Clock(1), Clock(1), params_.jitter};
  Track configurations_;
  Signal configured_;
  Probes probes_;
  RtlOutput rtl_output_{recorder_, params_.print, params_.cover};
  Context context_;

  InputRegisters inputs_;
  CommandMonitor command_monitor_{recorder_};
  Design design_;
  std::shared_ptr<const Interfaces> interfaces_;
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
  sc_core::sc_event_or_list bus_input_changed_;  // the same, for a bus design
};

}  // namespace rc1000::fpga
