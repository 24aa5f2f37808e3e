// A function's INTA#: the level that its interrupt sources request, modified by injected faults.
#pragma once

#include <cstdint>
#include <string>
#include <systemc>

#include "models/tlm/fault.h"
#include "traces/recorder/recorder.h"

namespace rc1000::pci {

class InterruptLine {
 public:
  struct Faults {
    Fault late;      // may be injected whenever a demand begins
    Fault lost;      // as `late`; the line stays low until the demand ends
    Fault spurious;  // may follow each BAR write; the line stays high until the next access
  };
  // The interrupt that the function requests, before faults are injected. `cause` is the trace
  // record and host API call that led to it.
  struct Demand {
    unsigned sources = 0;         // a bit for each source that is pending and enabled
    const char* field = nullptr;  // the register field of one source, such as INTCSR.DMA0
    Cause cause;
  };

  InterruptLine(Recorder& recorder, const std::string& path, Faults faults);

  // Applies a new demand, and returns the line's new level. `wire` identifies the SystemC signal,
  // so that its readers can look up the cause. Call it again whenever due() fires.
  bool follow(const Demand& demand, const void* wire);
  const sc_core::sc_event& due() const { return due_; }

  // Called at each BAR access, and when the card is removed.
  void accessed(bool written, const Cause& cause);
  void unplug();
  // Records that a source may have been cleared, for a device whose sources are not known.
  void note_acknowledgement() { ++acknowledgements_; }

  const Demand& demand() const { return demand_; }
  // Counts each time that a source is cleared or masked.
  std::uint64_t acknowledgements() const { return acknowledgements_; }
  // True if the line will rise after an injected delay.
  bool is_late() const { return demand_.sources != 0 && !level_ && rises_at_ != kForever; }
  // Describes the line's state, for deadlock and timeout reports.
  std::string describe() const;

 private:
  void begin_demand();
  void show(bool level, const void* wire);

  Recorder& recorder_;
  std::string path_;
  Faults faults_;
  Track interrupts_;
  Signal signal_;
  sc_core::sc_event due_;

  Demand demand_;
  std::uint64_t acknowledgements_ = 0;
  Picoseconds rises_at_ = 0;  // for the present demand
  Picoseconds spurious_from_ = kForever;
  Cause spurious_after_;  // the write at which the fault was injected
  bool level_ = false;
  Cause interruption_;
};

}  // namespace rc1000::pci
