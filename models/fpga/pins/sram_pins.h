// The board's side of a board design's SRAM pins: it serves the banks that are granted, and notes
// what the design does wrong.
#pragma once

#include <rc1000/design.h>

#include <array>
#include <optional>

#include "models/fpga/logic/logic.h"

namespace rc1000::fpga {

class SramPins {
 public:
  SramPins(const rc1000_design& design, const Context& context);
  SramPins(const SramPins&) = delete;
  SramPins& operator=(const SramPins&) = delete;

  const rc1000_sram& calls() const { return calls_; }

  // The banks that are connected from now on. `cause` is why the design asked for any new one.
  void connect(unsigned banks, Picoseconds now, const Cause& cause);
  // The last work that has ended, if the run is recorded.
  const Cause& finished_work() const { return finished_work_; }

  // A mistake ends the hot loop at its edge, so that it can be reported at its own time. Each is
  // reported once.
  bool has_violations() const { return has_violations_; }
  void report_violations(const Cause& cause);

 private:
  struct Access {
    std::uint32_t word = UINT32_MAX;
    bool writes = false;
    unsigned enables = 0;  // of a write

    bool operator==(const Access&) const = default;
  };
  struct Bank {
    Access last;
    Picoseconds last_began = 0;
    Cause work;
    std::optional<Access> trespass;  // the first
    bool trespass_reported = false;
    bool has_read_noise = false;         // since its grant
    std::optional<std::uint64_t> noise;  // the address, until it is reported
  };

  void read(const rc1000_sram_pins& pins) const;
  void commit(const rc1000_sram_pins& pins, Picoseconds time);
  void note_use(unsigned number, const Access& access);
  void watch(unsigned number, const Access& access, Picoseconds time);

  const rc1000_design& design_;
  const Context& around_;
  rc1000_sram calls_;
  std::array<Bank, RC1000_CARD_BANKS> banks_;
  unsigned connected_ = 0;
  Cause finished_work_;

  Hertz memory_clock_ = 0;
  Picoseconds period_ = 0;        // rounded up
  unsigned shortest_access_ = 0;  // in cycles: the SRAM's least, or a shorter one that was seen
  bool watching_ = false;
  bool has_violations_ = false;
};

}  // namespace rc1000::fpga
