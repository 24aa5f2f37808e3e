// Checks and records the accesses to a BAR of a user's device, or to a design's slave, by its
// register map.
#pragma once

#include <rc1000/device.h>

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "models/tlm/register_file.h"

namespace rc1000::pci {

class MappedBar {
 public:
  // `map` must outlive this, and describes `bytes` bytes. Throws Error if it is invalid.
  MappedBar(std::string title, const RegisterMap& map, std::uint64_t bytes, Recorder& recorder,
            Track accesses);

  std::span<const Register> registers() const { return table_; }

  // Checks an access before the CPU makes it (see Preview in payload.h).
  void preview(tlm::tlm_generic_payload& payload, Preview& announced);
  // Checks and records an access. Call it before the device handles a write, and after it has
  // handled a read. Returns the trace record, which later events cite as their cause.
  Cause observe(tlm::tlm_generic_payload& payload);

 private:
  const RegisterMap::Memory* memory_at(std::uint64_t offset) const;
  bool is_among_registers(const tlm::tlm_generic_payload& payload) const;
  void check_outside_registers(const tlm::tlm_generic_payload& payload, bool writes) const;

  std::string title_;
  const RegisterMap& map_;
  Recorder& recorder_;
  Track accesses_;
  std::deque<std::vector<Field>> fields_;
  std::vector<Register> table_;
  std::uint32_t extent_;  // the end of the last register
  RegisterFile shadow_;
};

}  // namespace rc1000::pci
