// A user's own device, from pci.devices.
#include <rc1000/regs/pci.h>

#include <filesystem>
#include <fstream>

#include "base/at_exit.h"
#include "tests/support/card.h"
#include "tests/support/folder.h"
#include "tests/support/test_device.h"
#include "traces/analysis/summary.h"
#include "traces/store/trace.h"

namespace rc1000::test {
namespace {

using namespace device;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

const std::string kLibrary = test_design("test_device");

struct WithDevice : Card {
  explicit WithDevice(const std::string& settings = "", platform::RecordingRequest recording = {})
      : Card({"pci.devices=" + kLibrary + "," + settings, std::move(recording)}) {
    EXPECT_OK(rc1000_find_device(node(), kVendor, kId, 0, &own));
    EXPECT_OK(rc1000_set_decode(own, 1));
    EXPECT_OK(rc1000_set_master(own, 1));
    EXPECT_OK(rc1000_map_bar(own, 0, &registers));
    EXPECT_OK(rc1000_dma_alloc(own, kDmaBytes, &memory, &address));
    std::ranges::copy(data, static_cast<std::uint8_t*>(memory));
    set(registers, kAddress, address);
    set(registers, kLength, kDmaBytes);
  }

  rc1000_status run(Command command) const {
    set(registers, kCommand, command);
    return rc1000_delay(node(), RC1000_MS);
  }

  static constexpr unsigned kDmaBytes = 16 * kKiB;
  Bytes data = noise(kDmaBytes);
  rc1000_device* own = nullptr;
  rc1000_bar* registers = nullptr;
  void* memory = nullptr;
  std::uint64_t address = 0;
};

std::string error_on_opening(const std::string& settings) {
  try {
    const Rig rig(settings);
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), RC1000_E_SETTING) << error.what();
    return error.what();
  }
  return "it opened";
}

TEST(UserDevice, IsEnumeratedAndSeesOnlyReadsAndWrites) {
  const WithDevice machine;
  Card::set(machine.registers, kScratch, 0x11223344);
  EXPECT_OK(rc1000_write8(machine.registers, kScratch + 1, 0xAA));
  EXPECT_EQ(Card::get(machine.registers, kScratch), 0x1122AA44);
  Card::set(machine.registers, kBuffer + 8, 5);
  EXPECT_EQ(Card::get(machine.registers, kBuffer + 8), 5);

  std::uint32_t class_code = 0;
  EXPECT_OK(rc1000_config_read(machine.own, RC1000_PCI_CLASS, 4, &class_code));
  EXPECT_EQ(class_code >> 8, 0xFF0000);
  rc1000_bar* absent = nullptr;
  EXPECT_FAILS(rc1000_map_bar(machine.own, 1, &absent), RC1000_E_NOT_FOUND, "has no BAR1");
  EXPECT_FAILS(rc1000_load_design(machine.own, nullptr), RC1000_E_UNSUPPORTED,
               "device test_device has no FPGA");
  EXPECT_THAT(machine.rules(), IsEmpty());
}

TEST(UserDevice, AnnotatedDelayExtendsRead) {
  const WithDevice machine;
  const auto time_to_read = [&](Offset offset) {
    const rc1000_time start = machine.now();
    Card::get(machine.registers, offset);
    return static_cast<double>(machine.now() - start);
  };
  time_to_read(kScratch);  // which flushes the writes
  const double clock = 30 * RC1000_NS;
  EXPECT_NEAR(time_to_read(kSlow) - time_to_read(kScratch), kSlowMicroseconds * RC1000_US, clock);
}

TEST(UserDevice, DmaTakesBusTimeAndRaisesInterrupt) {
  for (const Command command : {kSumInThread, kSumInHandler}) {
    const WithDevice machine;
    Card::get(machine.registers, kScratch);
    const rc1000_time start = machine.now();
    Card::set(machine.registers, kCommand, command);
    ASSERT_OK(rc1000_irq_wait(machine.own, RC1000_MS));
    // 256 bursts of 64 bytes: an address phase, a turnaround, 13 clocks of host latency, 16 words
    // and an idle clock. The write and the interrupt add about 4 us.
    EXPECT_NEAR(seconds(machine.now() - start), 256 * 32 * 30e-9 + 4e-6, 1e-6);
    EXPECT_EQ(Card::get(machine.registers, kSum), sum_of(machine.data));
    EXPECT_THAT(machine.rules(), IsEmpty());
  }
}

TEST(UserDevice, ReadIsRetriedUntilBlockingWriteReturns) {
  const auto finish_time = [](const char* settings) {
    const WithDevice machine(settings);
    Card::set(machine.registers, kCommand, kSumInHandler);
    EXPECT_EQ(Card::get(machine.registers, kSum), sum_of(machine.data));
    return machine.now();
  };
  EXPECT_EQ(finish_time(""), finish_time("simulation.shortcuts=false"));
}

TEST(UserDevice, DmaIsCheckedAgainstMappingRules) {
  WithDevice machine;
  rc1000_mapping* mapping = nullptr;
  const rc1000_dma_segment* segments = nullptr;
  std::size_t count = 0;
  ASSERT_OK(rc1000_dma_map(machine.own, machine.data.data(), 4096, RC1000_DMA_TO_DEVICE, &mapping));
  ASSERT_OK(rc1000_dma_segments(mapping, &segments, &count));
  Card::set(machine.registers, kAddress, segments->bus_address);
  Card::set(machine.registers, kLength, 4096);
  EXPECT_FAILS(machine.run(kFillInThread), RC1000_E_RULE, "[dma-direction");
  EXPECT_EQ(Card::get(machine.registers, kStatus), kDone | kDmaFailed);

  machine.data[0] ^= 1;
  EXPECT_FAILS(machine.run(kSumInThread), RC1000_E_RULE, "[missing-sync");
  EXPECT_OK(rc1000_dma_unmap(mapping));
  EXPECT_FAILS(machine.run(kSumInThread), RC1000_E_RULE, "[dma-after-free");

  ASSERT_OK(rc1000_dma_alloc(machine.device, 4096, &machine.memory, &machine.address));
  Card::set(machine.registers, kAddress, machine.address);
  EXPECT_FAILS(machine.run(kFillInThread), RC1000_E_RULE, "for the RC1000 [dma-wrong-device");
  EXPECT_OK(rc1000_set_master(machine.own, 0));
  EXPECT_FAILS(machine.run(kSumInThread), RC1000_E_RULE, "[dma-without-bus-mastering");
  EXPECT_THAT(machine.last_message(), testing::StartsWith("device test_device: "));
}

TEST(UserDevice, AccessesAreCheckedAgainstRegisterMap) {
  const WithDevice machine;
  EXPECT_FAILS(rc1000_write32(machine.registers, kSum, 1), RC1000_E_RULE,
               "SUM.VALUE, which is read-only");
  EXPECT_FAILS(rc1000_write32(machine.registers, kCommand, 0x10), RC1000_E_RULE,
               "bit 4, which is reserved");
  EXPECT_FAILS(rc1000_write32(machine.registers, kSlow, 0), RC1000_E_RULE, "finds no register");
  EXPECT_FAILS(rc1000_write32(machine.registers, kBuffer + 256, 0), RC1000_E_RULE,
               "finds no register");
}

TEST(UserDevice, ErrorResponseBecomesAbortWithResponseName) {
  const WithDevice machine;
  std::uint32_t value = 0;
  EXPECT_FAILS(rc1000_read32(machine.registers, kUnanswered, &value), RC1000_E_BUS,
               "the device answered TLM_ADDRESS_ERROR_RESPONSE");
  EXPECT_EQ(value, UINT32_MAX);
  Card::set(machine.registers, kUnanswered, 1);
  EXPECT_FAILS(rc1000_delay(machine.node(), RC1000_MS), RC1000_E_RULE, "[write-aborted");
}

TEST(UserDevice, ModelBugIsReportedAndMachineStaysUsable) {
  for (const auto& [command, text] : {std::pair{kThrow, "threw an exception: no such command"},
                                      {kLeaveResponseUnset, "set no response status"},
                                      {kThrowNumber, "is not a std::exception"},
                                      {kDmaInMethod, "a DMA from an SC_METHOD"}}) {
    const WithDevice machine;
    EXPECT_FAILS(machine.run(command), RC1000_E_RULE, text);
    EXPECT_THAT(machine.rules(), ElementsAre("device-fault"));
    EXPECT_EQ(Card::get(machine.registers, kAddress), machine.address);
  }
  const WithDevice machine;
  std::uint32_t value = 0;
  EXPECT_FAILS(rc1000_read32(machine.registers, kDmaOnRead, &value), RC1000_E_RULE,
               "a DMA inside a read");
  EXPECT_OK(machine.run(kNeverReturn));
  EXPECT_OK(rc1000_delay(machine.node(), RC1000_S));
  EXPECT_FAILS(rc1000_read32(machine.registers, kScratch, &value), RC1000_E_RULE,
               "has not returned from the write to offset 0xc");
}

TEST(UserDevice, ReadThatNeverReturnsIsReported) {
  const WithDevice machine;
  std::uint32_t value = 0;
  EXPECT_FAILS(rc1000_read32(machine.registers, kHangs, &value), RC1000_E_RULE,
               "has not returned from the read of offset 0x24 of BAR0 for 10");
  EXPECT_EQ(value, UINT32_MAX);
  EXPECT_OK(rc1000_config_read(machine.own, RC1000_PCI_VENDOR, 2, &value));
}

TEST(UserDevice, DmaFaultsAreInjected) {
  const auto status_with = [](const std::string& fault, std::uint32_t status_bit) {
    const WithDevice machine("fault." + fault + "=1");
    EXPECT_OK(machine.run(kSumInThread));
    std::uint32_t status = 0;
    EXPECT_OK(rc1000_config_read(machine.own, RC1000_PCI_STATUS, 2, &status));
    EXPECT_NE(status & status_bit, 0) << fault;
    EXPECT_NE(Card::get(machine.registers, kSum), sum_of(machine.data)) << fault;
    return Card::get(machine.registers, kStatus);
  };
  EXPECT_EQ(status_with("master_abort", RC1000_PCI_STATUS_RECEIVED_MASTER_ABORT),
            kDone | kDmaFailed);
  EXPECT_EQ(status_with("target_abort", RC1000_PCI_STATUS_RECEIVED_TARGET_ABORT),
            kDone | kDmaFailed);
  EXPECT_EQ(status_with("parity_error", RC1000_PCI_STATUS_DETECTED_PARITY_ERROR), kDone);

  const auto finish_time = [](const char* settings) {
    const WithDevice machine(settings);
    Card::set(machine.registers, kCommand, kSumInThread);
    EXPECT_OK(rc1000_irq_wait(machine.own, RC1000_S));
    EXPECT_EQ(Card::get(machine.registers, kSum), sum_of(machine.data));
    return machine.now();
  };
  EXPECT_GT(finish_time("fault.retry_storm=1"), finish_time(""));
}

TEST(UserDevice, SummaryCountsTimeBeforeDmaAsDeviceTime) {
  const Folder folder;
  {
    const WithDevice machine("", {folder / "run.db"});
    Card::set(machine.registers, kCommand, kSumAfter5Ms);
    EXPECT_OK(rc1000_irq_wait(machine.own, RC1000_S));
  }
  const auto summary = traces::summarise(traces::Trace(folder / "run.db"));
  ASSERT_EQ(summary.devices.size(), 1);
  EXPECT_EQ(summary.devices[0].limits.front().resource, "device");
}

TEST(UserDevice, PollIsEndlessOnlyWithoutScheduledEvents) {
  const WithDevice machine("check.poll_limit=1000");
  Card::set(machine.registers, kCommand, kInterruptAfter20Ms);
  while (Card::get(machine.registers, kStatus) == 0 && !HasFailure()) continue;
  Card::set(machine.registers, kStatus, kDone);

  std::uint32_t status = 0;
  for (int i = 0; i < 5000 && rc1000_read32(machine.registers, kStatus, &status) == RC1000_OK;) ++i;
  ASSERT_THAT(machine.rules(), ElementsAre("endless-poll"));
  EXPECT_EQ(machine.diagnostics()[0].place, "STATUS");
}

TEST(UserDevice, CardCanWriteDeviceMemoryByDma) {
  const auto finish_time = [](const char* settings) {
    WithDevice machine(settings);
    machine.take_banks(1);
    void* sram = nullptr;
    EXPECT_OK(rc1000_sram_pointer(machine.device, &sram));
    std::copy_n(machine.data.begin(), 4096, static_cast<std::uint8_t*>(sram));
    std::uint32_t base = 0;
    EXPECT_OK(rc1000_config_read(machine.own, RC1000_PCI_BAR0 + 8, 4, &base));
    EXPECT_OK(machine.start_dma(base, 4096, true));
    EXPECT_OK(rc1000_irq_wait(machine.device, RC1000_MS));
    rc1000_bar* memory = nullptr;
    EXPECT_OK(rc1000_map_bar(machine.own, 2, &memory));
    EXPECT_EQ(Card::get(memory, 4092) >> 24, machine.data[4095]);
    return machine.now();
  };
  EXPECT_EQ(finish_time(""), finish_time("simulation.shortcuts=false"));
}

TEST(UserDevice, TraceRecordsRegisterFieldsAndDma) {
  const Folder folder;
  {
    const WithDevice machine("", {folder / "run.db"});
    EXPECT_OK(machine.run(kSumInThread));
    Card::get(machine.registers, kStatus);
  }
  traces::Trace trace(folder / "run.db");
  const auto text_of = [&trace](const std::string& query) {
    auto statement = trace.database().query(query);
    return statement.step() ? statement.text(0) : "";
  };
  EXPECT_THAT(text_of("SELECT details FROM transactions WHERE name = 'STATUS'"),
              HasSubstr(R"("fields":{"DONE":1,"FAILED":0})"));
  EXPECT_EQ(text_of("SELECT cause.name || ' ' || dma.bytes FROM transactions dma JOIN transactions "
                    "cause ON cause.id = dma.cause WHERE dma.action = 'upload'"),
            "COMMAND 16384");
}

TEST(UserDevice, EachListEntryCreatesOneInstancePerNode) {
  const Folder folder;
  std::filesystem::copy_file(kLibrary, folder / "Board.v2.so");
  std::ofstream(folder / "s.toml")
      << "pci.devices = ['Board.v2.so', 'Board.v2.so']\ncluster.nodes = 2\n";
  platform::Settings settings;
  settings.load(folder / "s.toml");
  const platform::OpenMachine machine(settings);
  std::vector<rc1000_bar*> bars;
  rc1000_device* found = nullptr;
  for (unsigned instance = 0; instance < 4; ++instance) {
    rc1000_node* node = nullptr;
    ASSERT_OK(rc1000_get_node(machine.handle(), instance / 2, &node));
    ASSERT_OK(rc1000_find_device(node, kVendor, kId, instance % 2, &found));
    EXPECT_OK(rc1000_set_decode(found, 1));
    ASSERT_OK(rc1000_map_bar(found, 0, &bars.emplace_back()));
    Card::set(bars.back(), kScratch, instance);
  }
  for (unsigned instance = 0; instance < 4; ++instance) {
    EXPECT_EQ(Card::get(bars[instance], kScratch), instance);
  }
  // The first card has the name `board`.
  EXPECT_FAILS(rc1000_load_design(found, nullptr), RC1000_E_UNSUPPORTED, "device board_2 ");
}

TEST(UserDevice, NonDeviceFileIsRejectedWithReason) {
  for (const auto& [file, text] :
       {std::pair<std::string, const char*>{"missing.so",
                                            "the device library missing.so does not exist"},
        {"one.so two.so", "separate the files of pci.devices with commas"},
        {"device.cpp", "is C++ source; build it first"},
        {RC1000_SOURCE_DIR "/README.md", "cannot be loaded"},
        {test_design("no_entry"), "is not a device"},
        {RC1000_AES_DESIGN, "is a design for the FPGA, not a device"},
        {"a:b:c:d:e:f:g", "the PCI bus has 7 slots"}}) {
    EXPECT_THAT(error_on_opening("pci.devices=" + file), HasSubstr(text));
  }
}

TEST(UserDevice, InvalidDescriptionIsRejectedWithReason) {
  const AtExit restore([] { unsetenv("TEST_DEVICE_DEFECT"); });
  for (const auto& [defect, text] :
       {std::pair{"throws", "failed to create its device: the licence file is missing"},
        {"resolution", "resolution"},
        {"no vendor", "its vendor_id is 0x0000"},
        {"odd size", "BAR0 has 1000 bytes, which is not a power of two"},
        {"overlap", "the registers SCRATCH and ADDRESS of BAR0 overlap"},
        {"unbound", "test_device_model.dma"}}) {
    setenv("TEST_DEVICE_DEFECT", defect, 1);
    EXPECT_THAT(error_on_opening("pci.devices=" + kLibrary), HasSubstr(text));
  }
}

}  // namespace
}  // namespace rc1000::test
