// Extensions and helper functions for TLM generic payloads.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <tlm>

#include "base/diagnostics.h"

namespace rc1000 {

// Implements the two copying methods that TLM-2.0 requires of an extension.
template <typename Derived>
struct Extension : tlm::tlm_extension<Derived> {
  tlm::tlm_extension_base* clone() const override {
    return new Derived(static_cast<const Derived&>(*this));
  }
  void copy_from(const tlm::tlm_extension_base& other) override {
    static_cast<Derived&>(*this) = static_cast<const Derived&>(other);
  }
};

// An ignorable extension: the origin of a transaction, for diagnostics and traces. A Cause
// identifies the trace record and the host API call that led to the transaction.
struct CauseExtension : Extension<CauseExtension> {
  Cause cause;
  std::optional<std::uint64_t> bus_address;  // before a bus converted it to an offset
  const char* via = "";  // the register or BAR that supplied the address, for diagnostics
};

inline Cause cause_of(const tlm::tlm_generic_payload& payload) {
  const auto* extension = payload.get_extension<CauseExtension>();
  return extension != nullptr ? extension->cause : Cause{};
}

inline const char* via_of(const tlm::tlm_generic_payload& payload) {
  const auto* extension = payload.get_extension<CauseExtension>();
  return extension != nullptr ? extension->via : "";
}

// An ignorable extension. On a debug transaction with TLM_IGNORE_COMMAND, it describes an access
// that the CPU is about to make. Writes are posted, so a write must be checked in advance for its
// API call to return the error.
struct Preview : Extension<Preview> {
  bool writes = false;

  // Results.
  bool checked = false;
  bool starts_dma = false;
};

// A reusable payload that carries its cause.
class Payload : public tlm::tlm_generic_payload {
 public:
  Payload() { set_extension(&cause_); }
  ~Payload() override { clear_extension(&cause_); }
  Payload(const Payload&) = delete;
  Payload& operator=(const Payload&) = delete;

  // Sets every attribute for a plain access of `bytes` bytes.
  void prepare(tlm::tlm_command command, std::uint64_t address, void* data, std::size_t bytes,
               const Cause& cause = {}, const char* via = "") {
    set_command(command);
    set_address(address);
    set_data_ptr(static_cast<unsigned char*>(data));
    set_data_length(static_cast<unsigned>(bytes));
    set_streaming_width(static_cast<unsigned>(bytes));
    set_byte_enable_ptr(nullptr);
    set_byte_enable_length(0);
    set_dmi_allowed(false);
    set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
    cause_.cause = cause;
    cause_.via = via;
    cause_.bus_address.reset();
  }

  void set_bus_address(std::uint64_t bus_address) { cause_.bus_address = bus_address; }

 private:
  CauseExtension cause_;
};

bool byte_enabled(const tlm::tlm_generic_payload& payload, std::size_t index);

// Returns the response to this payload from a target that has `size` bytes and does not support
// streaming.
tlm::tlm_response_status check_access(const tlm::tlm_generic_payload& payload, std::uint64_t size);

// Carries out the part of a read or write that starts `offset` bytes into the payload's data and
// covers `memory`, honouring byte enables. TLM_IGNORE_COMMAND moves nothing.
void exchange(tlm::tlm_generic_payload& payload, std::size_t offset,
              std::span<std::uint8_t> memory);

// Fills that part of a read with ones, which is the value of undriven bus lines.
void float_high(tlm::tlm_generic_payload& payload, std::size_t offset, std::size_t bytes);

}  // namespace rc1000
