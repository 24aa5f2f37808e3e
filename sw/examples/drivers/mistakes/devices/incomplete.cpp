// A device with a bug, for device-fault.c: it sets a response status only at offset 0.
#include <rc1000/device.h>
#include <tlm_utils/simple_target_socket.h>

namespace {

struct Incomplete : sc_core::sc_module {
  tlm_utils::simple_target_socket<Incomplete> registers{"registers"};

  explicit Incomplete(const sc_core::sc_module_name& name) : sc_module(name) {
    registers.register_b_transport(this, &Incomplete::access);
  }

  void access(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    if (payload.get_address() == 0) payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

void create_incomplete(const char* name, rc1000::PciDevice& pci) {
  auto module = std::make_unique<Incomplete>(name);
  pci.vendor_id = 0x1234;
  pci.device_id = 0x0BAD;
  pci.bars[0] = {&module->registers, 16};
  pci.module = std::move(module);
}

}  // namespace

RC1000_EXPORT_DEVICE(create_incomplete)
