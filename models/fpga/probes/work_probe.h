// Records how a board design (RTL that drives the FPGA's pins) uses one SRAM bank: one record from
// each grant to the release, and the accesses in between.
#pragma once

#include <cstdint>
#include <string>

#include "models/tlm/memory_access.h"
#include "traces/recorder/recorder.h"

namespace rc1000::fpga {

class WorkProbe {
 public:
  WorkProbe(Recorder& recorder, const std::string& path, unsigned bank,
            const AccessWatcher& bank_watcher);

  // Returns the new trace record, which later events cite as their cause.
  Cause began(Picoseconds time, const Cause& cause);
  // Called for each cycle of the memory clock. If an access takes several cycles, `repeated` is set
  // in all but the first.
  void accessed(std::uint32_t word, bool writes, unsigned enables, bool repeated, Picoseconds start,
                Picoseconds end);
  void ended(Picoseconds time);

 private:
  // Brings the record up to date, if there is one.
  void describe() const;
  std::uint64_t address_of(std::uint32_t word) const;

  Recorder& recorder_;
  unsigned bank_;
  const AccessWatcher& bank_watcher_;
  Track track_;

  Cause work_;
  Picoseconds began_ = 0;
  std::uint64_t bytes_read_ = 0;
  std::uint64_t bytes_written_ = 0;
  std::uint32_t lowest_ = 0;
  std::uint32_t highest_ = 0;
};

}  // namespace rc1000::fpga
