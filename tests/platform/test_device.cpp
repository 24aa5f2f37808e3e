// A user's device for the tests. The variable TEST_DEVICE_DEFECT makes its description invalid.
#include "tests/support/test_device.h"

#include <rc1000/device.h>
#include <tlm_utils/simple_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <cstdlib>
#include <cstring>
#include <numeric>
#include <stdexcept>

namespace {

using namespace rc1000::test::device;

struct TestDevice : sc_core::sc_module {
  tlm_utils::simple_target_socket<TestDevice> registers{"registers"};
  tlm_utils::simple_target_socket<TestDevice> memory{"memory"};
  tlm_utils::simple_initiator_socket<TestDevice> dma{"dma"};
  sc_core::sc_out<bool> interrupt{"interrupt"};

  SC_HAS_PROCESS(TestDevice);
  explicit TestDevice(const sc_core::sc_module_name& name) : sc_module(name) {
    registers.register_b_transport(this, &TestDevice::access_registers);
    memory.register_b_transport(this, &TestDevice::access_memory);
    SC_THREAD(work);
    SC_METHOD(sum);
    dont_initialize();
    sensitive << method_started;
  }

  // Like many users' models, this one treats any command other than a read as a write.
  static void copy(tlm::tlm_generic_payload& payload, void* storage) {
    auto* place = static_cast<unsigned char*>(storage) + payload.get_address();
    if (payload.is_read()) {
      std::memcpy(payload.get_data_ptr(), place, payload.get_data_length());
    } else {
      std::memcpy(place, payload.get_data_ptr(), payload.get_data_length());
    }
  }

  void access_memory(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    copy(payload, bytes.data());
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void access_registers(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
    const std::uint64_t offset = payload.get_address();
    if (offset == kUnanswered) return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    if (offset == kSlow) delay += sc_core::sc_time(kSlowMicroseconds, sc_core::SC_US);
    if (offset == kDmaOnRead) sum();
    if (offset == kHangs) wait(never);
    copy(payload, words.data());
    if (!payload.is_read() && offset == kStatus) {
      word(kStatus) = 0;
      interrupt = false;
    } else if (!payload.is_read() && offset == kCommand) {
      if (word(kCommand) == kLeaveResponseUnset) return;
      start(word(kCommand));
    }
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  void start(std::uint32_t command) {
    if (command == kThrow) throw std::runtime_error("no such command");
    if (command == kThrowNumber) throw 7;
    if (command == kNeverReturn) wait(never);
    if (command == kSumInHandler) return sum();
    (command == kDmaInMethod ? method_started : started).notify();
  }

  void work() {
    for (;;) {
      wait(started);
      if (word(kCommand) == kSumAfter5Ms) wait(5, sc_core::SC_MS);
      if (word(kCommand) == kSumInThread || word(kCommand) == kSumAfter5Ms) {
        sum();
      } else if (word(kCommand) == kFillInThread) {
        std::vector<unsigned char> data(word(kLength), word(kScratch));
        finish(transfer(tlm::TLM_WRITE_COMMAND, data));
      } else {
        wait(20, sc_core::SC_MS);
        finish(true);
      }
    }
  }

  void sum() {
    std::vector<unsigned char> data(word(kLength));
    const bool succeeded = transfer(tlm::TLM_READ_COMMAND, data);
    word(kSum) = std::accumulate(data.begin(), data.end(), 0U);
    finish(succeeded);
  }

  // It leaves the streaming width at 0, as many models do.
  bool transfer(tlm::tlm_command command, std::vector<unsigned char>& data) {
    tlm::tlm_generic_payload payload;
    payload.set_command(command);
    payload.set_address(word(kAddress));
    payload.set_data_ptr(data.data());
    payload.set_data_length(data.size());
    sc_core::sc_time delay;
    dma->b_transport(payload, delay);
    return payload.is_response_ok();
  }

  void finish(bool succeeded) {
    word(kStatus) = kDone | (succeeded ? 0 : kDmaFailed);
    interrupt = true;
  }

  std::uint32_t& word(Offset offset) { return words[offset / 4]; }

  std::array<std::uint32_t, 256> words{};
  std::array<unsigned char, 4096> bytes{};
  sc_core::sc_event started;
  sc_core::sc_event method_started;
  sc_core::sc_event never;
};

void create(const char* name, rc1000::PciDevice& pci) {
  using enum rc1000::RegisterMap::Access;
  const char* variable = std::getenv("TEST_DEVICE_DEFECT");
  const std::string defect = variable != nullptr ? variable : "";
  if (defect == "throws") throw std::runtime_error("the licence file is missing");
  if (defect == "resolution") sc_core::sc_set_time_resolution(1, sc_core::SC_NS);

  auto module = std::make_unique<TestDevice>(name);
  pci.vendor_id = defect == "no vendor" ? 0 : kVendor;
  pci.device_id = kId;
  pci.bars[0] = {&module->registers, defect == "odd size" ? 1000U : 1024U};
  pci.bars[0].map.registers = {
      {"SCRATCH", kScratch, 4, 0, {}},
      {"ADDRESS", defect == "overlap" ? kScratch : kAddress, 4, 0, {}},
      {"LENGTH", kLength, 4, 0, {{"BYTES", 0xFFFFF, kReadWrite}}},
      {"COMMAND", kCommand, 4, 0, {{"CODE", 0xF, kReadWrite}}},
      {"STATUS", kStatus, 4, 0, {{"DONE", kDone, kOneClears}, {"FAILED", kDmaFailed, kReadOnly}}},
      {"SUM", kSum, 4, 0, {{"VALUE", UINT32_MAX, kReadOnly}}},
      {"UNANSWERED", kUnanswered, 4, 0, {}}};
  pci.bars[0].map.memories = {{"BUFFER", kBuffer, 256}};
  pci.bars[2] = {&module->memory, 4096};
  pci.dma = defect == "unbound" ? nullptr : &module->dma;
  pci.interrupt = &module->interrupt;
  pci.module = std::move(module);
}

}  // namespace

RC1000_EXPORT_DEVICE(create)
