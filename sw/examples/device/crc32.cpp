// A PCI device that computes the CRC-32 of host memory: registers, a DMA and an interrupt.
// docs/devices.md explains it.
#include <rc1000/device.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstring>

#include "crc32_regs.h"

class Crc32 : public sc_core::sc_module {
 public:
  tlm_utils::simple_target_socket<Crc32> bar0{"bar0"};
  tlm_utils::simple_initiator_socket<Crc32> dma{"dma"};
  sc_core::sc_out<bool> interrupt{"interrupt"};

  explicit Crc32(const sc_core::sc_module_name& name) : sc_module(name) {
    bar0.register_b_transport(this, &Crc32::access);
    SC_THREAD(run);
  }

 private:
  SC_HAS_PROCESS(Crc32);

  std::uint32_t& reg(std::uint64_t offset) { return registers_[offset / 4]; }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    const std::uint64_t offset = payload.get_address();
    if (offset > CRC32_STATUS || payload.get_data_length() != 4) {
      return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
    if (payload.is_read()) {
      std::memcpy(payload.get_data_ptr(), &reg(offset), 4);
    } else {
      std::uint32_t value = 0;
      std::memcpy(&value, payload.get_data_ptr(), 4);
      write(offset, value);
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void write(std::uint64_t offset, std::uint32_t value) {
    if (offset == CRC32_STATUS) {
      set_status(reg(CRC32_STATUS) & ~(value & CRC32_STATUS_DONE));
    } else if (offset != CRC32_CONTROL) {
      reg(offset) = value;
    } else if ((value & CRC32_CONTROL_START) != 0) {
      set_status(CRC32_STATUS_BUSY);
      started_.notify();
    }
  }

  void set_status(std::uint32_t status) {
    reg(CRC32_STATUS) = status;
    interrupt.write((status & CRC32_STATUS_DONE) != 0);
  }

  void run() {
    for (;;) {
      wait(started_);
      std::vector<unsigned char> data(reg(CRC32_LENGTH) & CRC32_LENGTH_BYTES);
      tlm::tlm_generic_payload payload;
      payload.set_read();
      payload.set_address(reg(CRC32_SOURCE));
      payload.set_data_ptr(data.data());
      payload.set_data_length(data.size());
      payload.set_streaming_width(data.size());
      sc_core::sc_time delay;
      dma->b_transport(payload, delay);  // returns when the data has crossed the bus

      std::uint32_t crc = ~reg(CRC32_CRC);
      for (const unsigned char byte : data) {
        crc ^= byte;
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) != 0 ? 0xEDB88320 : 0);
      }
      wait(delay + sc_core::sc_time(2.0 * data.size(), sc_core::SC_NS));  // a word at 125 MHz
      reg(CRC32_CRC) = ~crc;
      set_status(CRC32_STATUS_DONE | (payload.is_response_ok() ? 0 : CRC32_STATUS_ERROR));
    }
  }

  std::array<std::uint32_t, CRC32_STATUS / 4 + 1> registers_{};
  sc_core::sc_event started_;
};

static void create_crc32(const char* name, rc1000::PciDevice& pci) {
  auto module = std::make_unique<Crc32>(name);
  pci.vendor_id = 0x1234;
  pci.device_id = 0xC032;
  pci.bars[0] = {&module->bar0, 4096, CRC32_REGISTER_MAP};
  pci.dma = &module->dma;
  pci.interrupt = &module->interrupt;
  pci.module = std::move(module);
}

RC1000_EXPORT_DEVICE(create_crc32)
