// A minimal PCI function for tests: BAR1 is 4 KiB of memory.
#pragma once

#include <rc1000/regs/pci.h>

#include "models/pci/function.h"
#include "tests/support/simulation.h"

namespace rc1000::test {

class PlainCard : public pci::Function {
 public:
  Bytes memory = Bytes(4096);
  pci::Request request;

  PlainCard(const sc_core::sc_module_name& name, Recorder& recorder)
      : Function(name, {0xABCD, 0x1234, 0xFF0000, {{{}, {4096, {1}}}}}, recorder) {
    interrupt.bind(line_);
  }

  // Returns the bytes moved.
  unsigned transfer(tlm::tlm_command command, std::uint64_t address, std::span<std::uint8_t> data) {
    request.prepare(command, address, data.data(), data.size());
    master(request);
    return request.transaction.moved;
  }

 private:
  void bar_transport(unsigned bar, tlm::tlm_generic_payload& payload, sc_core::sc_time&) override {
    bar_debug(bar, payload);
  }
  unsigned bar_debug(unsigned /*bar*/, tlm::tlm_generic_payload& payload) override {
    exchange(payload, 0, {&memory[payload.get_address()], payload.get_data_length()});
    return payload.get_data_length();
  }

  sc_core::sc_signal<bool> line_;
};

}  // namespace rc1000::test
