// A function's INTA#: the level that its interrupt sources demand, and the faults that bend it.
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
    Fault late;      // each time a demand begins
    Fault lost;      // likewise; the line then stays down until the demand has ended
    Fault spurious;  // after each write to a BAR; the line then stays up until the next access
  };
  struct Demand {
    unsigned sources = 0;         // a bit for each that is pending and enabled
    const char* field = nullptr;  // that shows one of them, as in INTCSR.DMA0
    Cause cause;
  };

  InterruptLine(Recorder& recorder, const std::string& path, Faults faults);

  // The level from now on. It must be asked again whenever due() fires.
  bool follow(const Demand& demand, const void* wire);
  const sc_core::sc_event& due() const { return due_; }

  void accessed(bool written, const Cause& cause);
  void unplug();
  // For a device whose sources are not known: one of them may have been cleared.
  void note_acknowledgement() { ++acknowledgements_; }

  const Demand& demand() const { return demand_; }
  // Counts each time that a source is cleared or masked.
  std::uint64_t acknowledgements() const { return acknowledgements_; }
  // It is about to rise, after an injected delay.
  bool is_late() const { return demand_.sources != 0 && !level_ && rises_at_ != kForever; }
  // The line's state, for someone who waits for it in vain.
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
  Cause spurious_after_;  // the write that was its opportunity
  bool level_ = false;
  Cause interruption_;
};

}  // namespace rc1000::pci
