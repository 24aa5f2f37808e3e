// For tests of models: a fresh SystemC kernel, and a simple TLM initiator and target.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <functional>
#include <systemc>
#include <vector>

#include "models/pci/transaction.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/sanitizer_stack.h"
#include "platform/kernel/fresh_kernel.h"
#include "tests/support/data.h"
#include "traces/recorder/recorder.h"

namespace rc1000::test {

inline constexpr Picoseconds kNs = 1000;
inline constexpr Picoseconds kUs = 1000 * kNs;
inline constexpr Picoseconds kMs = 1000 * kUs;

// Derive from this, so that the kernel is made before the modules and outlives them.
class Simulation {
 public:
  Simulation() { sc_core::sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_THROW); }

  // Runs the bodies as threads, until all have returned.
  template <typename... Bodies>
  void run(Bodies... bodies) {
    int running = sizeof...(bodies);
    for (const std::function<void()>& body : {std::function<void()>(bodies)...}) {
      sc_core::sc_spawn([&running, body] {
        body();
        if (--running == 0) sc_core::sc_pause();
      });
    }
    const SanitizerStack stack;
    sc_core::sc_start();
    EXPECT_EQ(running, 0) << "a test thread is stuck";
  }

  std::vector<std::string> rules() const { return rules_of(recorder.diagnostics()); }

  platform::FreshKernel kernel;
  Recorder recorder;
};

// Makes blocking accesses, and keeps the last one's payload for inspection.
class Initiator : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<Initiator> socket{"socket"};
  pci::Request request;
  int invalidations = 0;  // of DMI

  explicit Initiator(const sc_core::sc_module_name& name) : sc_module(name) {
    socket.register_invalidate_direct_mem_ptr(this, &Initiator::invalidate);
  }

  tlm::tlm_response_status send() {
    sc_core::sc_time delay;
    socket->b_transport(request, delay);
    synchronise(delay);
    return request.get_response_status();
  }
  tlm::tlm_response_status response() const { return request.get_response_status(); }

  Bytes read_bytes(std::uint64_t address, std::size_t count) {
    Bytes bytes(count);
    request.prepare(tlm::TLM_READ_COMMAND, address, bytes.data(), count);
    send();
    return bytes;
  }
  tlm::tlm_response_status write_bytes(std::uint64_t address, Bytes bytes) {
    request.prepare(tlm::TLM_WRITE_COMMAND, address, bytes.data(), bytes.size());
    return send();
  }
  std::uint32_t read(std::uint64_t address, unsigned width = 4) {
    word_ = 0;
    request.prepare(tlm::TLM_READ_COMMAND, address, &word_, width);
    send();
    return word_;
  }
  tlm::tlm_response_status write(std::uint64_t address, std::uint32_t value, unsigned width = 4) {
    word_ = value;
    request.prepare(tlm::TLM_WRITE_COMMAND, address, &word_, width);
    return send();
  }
  std::uint32_t peek(std::uint64_t address) {
    word_ = 0;
    request.prepare(tlm::TLM_READ_COMMAND, address, &word_, sizeof word_);
    EXPECT_EQ(socket->transport_dbg(request), sizeof word_);
    return word_;
  }

 private:
  void invalidate(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) { ++invalidations; }

  std::uint32_t word_ = 0;
};

// Memory that responds with no delay, and logs each read and write.
class Ram : public sc_core::sc_module {
 public:
  struct Access {
    Picoseconds time;
    std::uint64_t address;
    unsigned bytes;
  };

  tlm_utils::simple_target_socket<Ram> socket{"socket"};
  Bytes bytes;
  std::vector<Access> log;
  bool rejects = false;

  explicit Ram(const sc_core::sc_module_name& name, std::size_t size = 0x10000)
      : sc_module(name), bytes(size) {
    socket.register_b_transport(this, &Ram::transport);
    socket.register_transport_dbg(this, &Ram::debug);
  }

  template <typename T>
  void store(std::size_t address, const T& value) {
    std::memcpy(&bytes[address], &value, sizeof value);
  }
  void store(std::size_t address, const Bytes& data) { std::ranges::copy(data, &bytes[address]); }
  Bytes slice(std::size_t address, std::size_t count) const { return part(bytes, address, count); }

 private:
  void transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    payload.set_response_status(rejects ? tlm::TLM_GENERIC_ERROR_RESPONSE
                                        : check_access(payload, bytes.size()));
    if (!payload.is_response_ok() || payload.get_command() == tlm::TLM_IGNORE_COMMAND) return;
    log.push_back({now(), payload.get_address(), debug(payload)});
  }
  unsigned debug(tlm::tlm_generic_payload& payload) {
    exchange(payload, 0, {&bytes[payload.get_address()], payload.get_data_length()});
    return payload.get_data_length();
  }
};

}  // namespace rc1000::test
