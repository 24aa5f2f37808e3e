// The FPGA's connection to one SRAM bank: by DMI while the bank offers it, else by transactions.
#pragma once

#include <rc1000/card.h>
#include <tlm_utils/simple_initiator_socket.h>

#include <cstring>

#include "models/base/payload.h"
#include "models/fpga/channel.h"

namespace rc1000::fpga {

class BankPort : public tlm_utils::simple_initiator_socket<BankPort> {
 public:
  static constexpr unsigned kAllBytes = 0xF;

  explicit BankPort(const char* name) : simple_initiator_socket(name) {
    register_invalidate_direct_mem_ptr(this, &BankPort::invalidate);
  }

  void forbid_dmi() { may_use_dmi_ = false; }

  // `index` counts blocks, or words, from the start of the bank. The target must not wait().
  Block read(std::uint32_t index) { return load<Block>(index); }
  std::uint32_t read_word(std::uint32_t index) { return load<std::uint32_t>(index); }
  void write(std::uint32_t index, Block block) { store(index, block); }

  // Bit n of `enables` lets byte n be written.
  void write_word(std::uint32_t index, std::uint32_t word, unsigned enables) {
    if ((enables & kAllBytes) == kAllBytes) return store(index, word);
    for (unsigned byte = 0; byte < sizeof word; ++byte) {
      if ((enables >> byte & 1U) == 0) continue;
      store(index * sizeof word + byte, static_cast<std::uint8_t>(word >> (8 * byte)));
    }
  }

 private:
  template <typename Unit>
  Unit load(std::uint32_t index) {
    Unit unit{};
    if (direct_ != nullptr) {
      std::memcpy(&unit, direct_ + index * sizeof unit, sizeof unit);
    } else {
      transport(tlm::TLM_READ_COMMAND, index * sizeof unit, &unit, sizeof unit);
    }
    return unit;
  }

  template <typename Unit>
  void store(std::uint32_t index, Unit unit) {
    if (direct_ != nullptr) {
      std::memcpy(direct_ + index * sizeof unit, &unit, sizeof unit);
    } else {
      transport(tlm::TLM_WRITE_COMMAND, index * sizeof unit, &unit, sizeof unit);
    }
  }

  void transport(tlm::tlm_command command, std::uint64_t address, void* data, std::size_t bytes) {
    payload_.prepare(command, address, data, bytes);
    sc_core::sc_time delay;
    (*this)->b_transport(payload_, delay);

    tlm::tlm_dmi dmi;
    if (may_use_dmi_ && payload_.is_dmi_allowed() && (*this)->get_direct_mem_ptr(payload_, dmi) &&
        dmi.is_read_write_allowed() && dmi.get_start_address() == 0 &&
        dmi.get_end_address() >= RC1000_CARD_BANK_BYTES - 1) {
      direct_ = dmi.get_dmi_ptr();
    }
  }

  void invalidate(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) { direct_ = nullptr; }

  std::uint8_t* direct_ = nullptr;
  bool may_use_dmi_ = true;
  Payload payload_;
};

}  // namespace rc1000::fpga
