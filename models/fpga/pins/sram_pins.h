// The board's side of the SRAM pins of a board design (RTL that drives the FPGA's pins). It serves
// accesses to granted banks, and detects rule violations by the design.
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

  // Sets the banks that are connected from now on. `cause` is the reason why the design requested
  // any newly connected bank.
  void connect(unsigned banks, Picoseconds now, const Cause& cause);
  // The latest work record that has ended, if the run is recorded. A work record covers the time
  // from a bank's grant to its release.
  const Cause& finished_work() const { return finished_work_; }

  void note_host_access() { has_host_access_ = true; }

  // A violation stops the RTL's clock loop at that edge, so that it is reported with the right
  // time. Each violation is reported once.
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
    std::optional<Access> ungranted_access;  // the first access without a grant
    bool ungranted_reported = false;
    bool has_read_unwritten = false;              // since the bank was granted
    std::optional<std::uint64_t> unwritten_read;  // its address, until it is reported
  };

  // read() supplies read data, and may be called several times in a cycle. commit() applies and
  // checks the accesses at a rising edge.
  void read(const rc1000_sram_pins& pins) const;
  void commit(const rc1000_sram_pins& pins, Picoseconds time);
  void note_use(unsigned number, const Access& access);
  bool is_expected_of_a_bus_master(std::uint64_t address) const;
  void watch(unsigned number, const Access& access, Picoseconds time);

  const rc1000_design& design_;
  const Context& context_;
  rc1000_sram calls_;
  std::array<Bank, RC1000_CARD_BANKS> banks_;
  unsigned connected_ = 0;
  Cause finished_work_;

  Hertz memory_clock_ = 0;
  Picoseconds period_ = 0;        // rounded up
  unsigned shortest_access_ = 0;  // in cycles: the SRAM's minimum, or a shorter observed access
  bool watching_ = false;
  bool has_violations_ = false;
  bool has_host_access_ = false;  // to the window of a bus design
};

}  // namespace rc1000::fpga
