#include "base/rules.h"

namespace rc1000 {
namespace {

using enum Policy;

constexpr std::array<RuleInfo, kRuleCount> kRules = {{
    {Rule::kDecodeOff, "decode-off", kFail, "A BAR is used while memory decoding is off",
     "call rc1000_set_decode() first; firmware leaves decoding off"},
    {Rule::kUnmappedAccess, "unmapped-access", kFail,
     "An access lies outside its BAR, or at an offset with no register",
     "check the offset, and that it belongs to this BAR"},
    {Rule::kMisalignedAccess, "misaligned-access", kFail, "An access is not aligned to its width",
     "make the offset a multiple of the width; offsets count bytes"},
    {Rule::kWrongWidth, "wrong-width", kFail,
     "An access does not cover a field of its register, or affects the next register",
     "use an access as wide as the register"},
    {Rule::kReadOnlyWrite, "read-only-write", kFail, "A read-only register or field is written",
     "do not write it; in a mixed register, write such a field as zero or as it was read"},
    {Rule::kReservedWrite, "reserved-write", kFail, "A one is written to a reserved bit",
     "keep the value within the register's fields"},
    {Rule::kWriteAborted, "write-aborted", kFail, "A posted write ends in an abort, and is lost",
     "keep the BAR addresses that firmware assigned, and keep the 9080's windows enabled"},
    {Rule::kReadAborted, "read-aborted", kFail, "A read ends in an abort, and gives all ones",
     "keep the BAR addresses that firmware assigned, and keep the 9080's windows enabled"},
    {Rule::kLocalAddressUnmapped, "local-address-unmapped", kFail,
     "An access reaches nothing on the card's local bus",
     "use an offset into the SRAM, not a bus address; bank n starts at n * 2 MiB"},
    {Rule::kClockOutOfRange, "clock-out-of-range", kFail,
     "MCLK or VCLK is set to a frequency that the clock chip cannot generate",
     "write a frequency in hertz, from 400000 to 100000000"},

    {Rule::kDmaWithoutBusMastering, "dma-without-bus-mastering", kFail,
     "A DMA channel is started, or the GPU is given a command, while bus mastering is off",
     "call rc1000_set_master() first; firmware leaves mastering off"},
    {Rule::kDmaUnmapped, "dma-unmapped", kFail,
     "A DMA reaches host memory that is not mapped, or runs past the end of a segment",
     "give the device bus addresses from rc1000_dma_segments(), with a block for each segment"},
    {Rule::kDmaAfterFree, "dma-after-free", kFail,
     "A DMA reaches host memory that has been unmapped or freed",
     "wait until the DMA is done, or abort it; then unmap the buffer; then free it"},
    {Rule::kDmaDirection, "dma-direction", kFail, "A DMA's direction does not match its mapping's",
     "map the buffer in the other direction or as RC1000_DMA_BIDIRECTIONAL, or reverse the "
     "transfer"},
    {Rule::kDmaWrongDevice, "dma-wrong-device", kFail,
     "A device uses host memory that was mapped or allocated for another device",
     "map or allocate the memory with the handle of the device that uses it; behind an IOMMU this "
     "access would fail"},
    {Rule::kDmaAborted, "dma-aborted", kFail, "A DMA ends after 256 retries, or in a target abort",
     "check its bus address; for a target that is merely slow, clear INTCSR.RETRY_ABORT_ENABLE"},
    {Rule::kBufferChangedInFlight, "buffer-changed-in-flight", kFail,
     "The CPU changes a mapped buffer while a DMA is using it",
     "do not change the buffer until the DMA is done, and the buffer is synced or unmapped"},
    {Rule::kMissingSync, "missing-sync", kFail,
     "A mapped buffer passes between the CPU and the device without a sync",
     "call rc1000_dma_sync_for_cpu() before accessing a mapped buffer, and "
     "rc1000_dma_sync_for_device() afterwards"},
    {Rule::kBadDescriptor, "bad-descriptor", kFail,
     "A block has a bad count, or a descriptor has an invalid pointer",
     "`next` is the bus address of 16-byte aligned coherent memory, with DMADPR's flags"},
    {Rule::kEndlessChain, "endless-chain", kFail,
     "A descriptor chain is a ring, and the driver does not service it or waits for it to finish",
     "set PLX9080_DMADPR_LAST in the last descriptor's `next`"},
    {Rule::kChannelBusy, "channel-busy", kFail,
     "A DMA channel or the GPU's queue is reprogrammed while it is busy",
     "wait for DMACSR.DONE first, or abort the channel"},

    {Rule::kBankNotOwned, "bank-not-owned", kFail,
     "The host or the design accesses an SRAM bank that it does not hold",
     "request the bank, and wait for the grant before using it"},
    {Rule::kSramNeverWritten, "sram-never-written", kWarn,
     "A read of SRAM that has not been written since power-on",
     "check the address and the length, and pad the last block; real SRAM powers up with random "
     "data"},
    {Rule::kControlPortOverrun, "control-port-overrun", kFail,
     "A control byte is written before the design has accepted the previous one",
     "wait for FPGA_STATE.CONTROL_FULL to clear before each byte"},
    {Rule::kNoDesign, "no-design", kFail,
     "The FPGA is used while it has no design, or one that is held in reset or cannot answer",
     "call rc1000_load_design() first, or PP1000ConfigureFromFile()"},
    {Rule::kNoKey, "no-key", kFail, "A lane is started with no key",
     "send RC1000_SHELL_LOAD_KEY first, and again after each reset"},
    {Rule::kCommandRefused, "command-refused", kFail,
     "The shell rejects a command for any other reason",
     "see the shell's protocol in the programmer's guide"},
    {Rule::kCoreClockAboveRating, "core-clock-above-rating", kWarn,
     "A design runs at a core clock above its rating", "lower VCLK, or fpga.core_clock"},
    {Rule::kSramAccessTooFast, "sram-access-too-fast", kWarn,
     "The FPGA accesses a bank at more than 33 MHz",
     "lower MCLK, or use more MCLK cycles for each access"},
    {Rule::kDesignFault, "design-fault", kFail,
     "The RTL reaches $fatal, $finish or a failed assertion, or violates its interface",
     "inspect the waveform around the trigger `diagnostic`; the design must be loaded again"},
    {Rule::kDesignSilent, "design-silent", kFail,
     "A design does not respond within fpga.silence_limit while the host waits with no timeout",
     "if the design only needs longer, raise fpga.silence_limit"},
    {Rule::kBusProtocol, "bus-protocol", kFail,
     "A design violates the protocol of one of its buses",
     "inspect the waveform around the trigger `diagnostic`"},
    {Rule::kBusError, "bus-error", kFail,
     "A design's slave gives an error response, or its master addresses nothing",
     "check the offset and the value; if the error is expected, set check.bus-error to off"},
    {Rule::kBusTimeout, "bus-timeout", kFail,
     "A design's slave does not answer an access within fpga.bus_timeout",
     "answer every offset, and check the clock and the reset that `design build` printed"},
    {Rule::kGpuFault, "gpu-fault", kFail, "The GPU halts on a command",
     "correct the command, and write RESET"},
    {Rule::kKernelOutOfBounds, "kernel-out-of-bounds", kFail,
     "A work-item's access is outside its buffer or array, or is misaligned",
     "compare the index with the size; the last work-group may have more work-items than data"},
    {Rule::kKernelDivergentBarrier, "kernel-divergent-barrier", kFail,
     "Only some of a work-group's work-items reach a barrier",
     "move the barrier out of the condition, and do not return before it"},
    {Rule::kKernelRace, "kernel-race", kFail,
     "Two warps access the same local memory between barriers, and one of them writes",
     "put barrier(CLK_LOCAL_MEM_FENCE) between the two accesses, or use atomic functions"},
    {Rule::kKernelEndless, "kernel-endless", kFail,
     "No work-group finishes within gpu.instruction_limit",
     "correct the loop's condition, or raise gpu.instruction_limit if the work is that long"},
    {Rule::kDeviceFault, "device-fault", kFail,
     "A device of pci.devices throws an exception, or does not follow its interface",
     "correct the device's model; <rc1000/device.h> states the interface"},

    {Rule::kAcknowledgeNotFlushed, "acknowledge-not-flushed", kWarn,
     "An interrupt is taken again because its acknowledgement is still a posted write",
     "read any register of the device after the write"},
    {Rule::kInterruptNotAcknowledged, "interrupt-not-acknowledged", kFail,
     "An interrupt stays pending after it has been taken, or at close",
     "the interrupt is level-triggered: clear its cause, or mask it"},
    {Rule::kHandlerSleeps, "handler-sleeps", kWarn,
     "One call of an interrupt handler delays or waits for more than 100 us",
     "acknowledge the interrupt, and signal a thread that does the slow work"},
    {Rule::kUnlockedReadModifyWrite, "unlocked-read-modify-write", kWarn,
     "A register is read, modified and written, and another thread writes it with no common lock",
     "hold one lock from the read to the write, and around the other write"},
    {Rule::kDeadlock, "deadlock", kFail, "A wait can never end",
     "check the state below for the blocked thread or device"},
    {Rule::kTimeout, "timeout", kWarn, "A wait times out",
     "check the state below for the blocked thread or device, or raise the timeout"},
    {Rule::kEndlessPoll, "endless-poll", kFail,
     "The program repeats the same calls check.poll_limit times while the machine is idle",
     "check the state below for the blocked thread or device; if the loop is intended, raise "
     "check.poll_limit"},
    {Rule::kLongWait, "long-wait", kWarn,
     "The same lines repeat for twice check.poll_limit calls while no device makes progress",
     "check the state below for the blocked thread or device; if the loop is intended, raise "
     "check.poll_limit"},
    {Rule::kBadCall, "bad-call", kFail,
     "A call has a null or stale handle, or another bad argument",
     "check each call's status; a handle is invalid once it is unmapped, joined or destroyed"},
    {Rule::kUncaughtException, "uncaught-exception", kFail,
     "A C++ exception ends a simulated thread or a handler", "catch it inside that function"},
    {Rule::kLeak, "leak", kWarn, "Something is still mapped, allocated or running at close",
     "release it before rc1000_close()"},
}};

constexpr bool is_in_enum_order() {
  for (std::size_t i = 0; i < kRuleCount; ++i) {
    if (static_cast<std::size_t>(kRules[i].rule) != i) return false;
  }
  return true;
}
static_assert(is_in_enum_order());

}  // namespace

const std::array<RuleInfo, kRuleCount>& rule_table() {
  return kRules;
}

}  // namespace rc1000
