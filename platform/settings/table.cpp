#include "platform/settings/table.h"

#include <array>
#include <vector>

#include "base/triggers.h"

namespace rc1000::platform {
namespace {

using enum SettingInfo::Kind;
using enum Dimension;

constexpr const char* kFromPreset = nullptr;
constexpr std::string_view kFidelities[] = {"fast", "cycle", "pin"};
constexpr std::string_view kClockChip = "the clock chip's range";

constexpr std::string_view kStrategies[] = {"serial", "overlapped"};
constexpr std::string_view kInitialValues[] = {"zero", "random"};
constexpr std::string_view kBlockEnds[] = {"start", "end"};
constexpr std::string_view kGpuTimings[] = {"calibrated", "executed"};
constexpr std::string_view kKernels[] = {"tables", "plain", "staged"};
constexpr std::string_view kPoliciesOfAll[] = {kDefaultPolicy, kPolicyNames[0], kPolicyNames[1],
                                               kPolicyNames[2], kPolicyNames[3]};

constexpr SettingInfo probability(std::string_view key, std::string_view meaning) {
  return {key, meaning, "0%", kQuantity, kProbability, "0%", "100%"};
}

constexpr SettingInfo kSettings[] = {
    {"seed", "Seeds generated data and keys, injected faults, host pages, and the RTL's $urandom",
     "1", kQuantity, kCount, "0", "9223372036854775807"},

    {"fpga.design", "A shipped design's name, or the path of a design file", "aes"},
    {"fpga.core_clock", "The board's VCLK. Unless it is set, a design's lower rating replaces it",
     "70MHz", kQuantity, kFrequency, "400kHz", "100MHz", kClockChip},
    {"fpga.memory_clock", "The board's MCLK", "33MHz", kQuantity, kFrequency, "400kHz", "100MHz",
     kClockChip},
    {"fpga.fifo_depth", "Blocks in each of the eight FIFO channels", "4", kPowerOfTwo, kCount, "2",
     "64"},
    {"fpga.configuration_time",
     "The time to load a design. Assumed: 1.27 MB, a byte each PCI clock", "38ms", kQuantity, kTime,
     "1us", "10s"},
    {"fpga.silence_limit",
     "How long a design may run without responding while the host waits with no timeout", "1s",
     kQuantity, kTime, "1ms", "100000s"},
    {"fpga.bus_timeout", "How long a design's slave may take to answer an access", "10ms",
     kQuantity, kTime, "10us", "10s"},
    {"fpga.backpressure", "The probability of a seeded stall in each cycle of a design's buses",
     "0%", kQuantity, kProbability, "0%", "99%"},
    {.key = "fpga.initial",
     .meaning =
         "The values at which the RTL's registers and memories start; random ones are seeded",
     .initial = "zero",
     .kind = kChoice,
     .choices = kInitialValues},
    {"fpga.plusargs", "What $test$plusargs and $value$plusargs see, such as \"+verbose +n=3\"", ""},
    {"fpga.coverage", "A file for the coverage of designs built with --coverage, in lcov's format",
     ""},

    {"sram.access_cycles", "Memory clocks for one access by the FPGA", "1", kQuantity, kCount, "1",
     "16"},
    {"sram.grant_latency",
     "The time from winning a bank's arbitration to being connected to the bank. Assumed", "120ns",
     kQuantity, kTime, "1ns", "1ms"},

    {"pci.cards", "RC1000 cards in each node", "1", kQuantity, kCount, "1", "4"},
    {"pci.devices",
     "Shared libraries that each add a device of your own to the PCI bus, separated by commas", ""},
    {"pci.interrupt_lines", "Interrupt lines of the PCI bus. If there are more devices, they share",
     "4", kQuantity, kCount, "1", "4"},
    {"pci.clock", "The PCI bus's clock", "33.333MHz", kQuantity, kFrequency, "1MHz", "66.667MHz"},
    {"pci.local_clock", "The clock of the card's local bus, behind the 9080. Assumed", "33.333MHz",
     kQuantity, kFrequency, "1MHz", "40MHz"},
    {"pci.latency_timer", "What firmware writes to the card's latency timer, in clocks", "32",
     kQuantity, kCount, "0", "255"},
    {.key = "pci.dma_done_address",
     .meaning = "Which end of its last block DMAPADR shows when a channel is done. Inferred",
     .initial = "start",
     .kind = kChoice,
     .choices = kBlockEnds},

    {"host.memory_latency",
     "The latency before the first word of a PCI burst to or from host memory", kFromPreset,
     kQuantity, kTime, "0s", "20us"},
    {"host.burst_boundary", "The host disconnects a PCI burst at each multiple of this. Assumed",
     "64B", kPowerOfTwo, kSize, "4B", "4KiB"},
    {"host.bridge_latency", "The one-way latency between the CPU and the PCI bus. Assumed", "400ns",
     kQuantity, kTime, "0s", "100us"},
    {"host.posted_writes", "Register writes that a bridge can hold. Assumed", "8", kQuantity,
     kCount, "1", "1024"},
    {"host.call_time", "The CPU's time for one host API call. Assumed", "20ns", kQuantity, kTime,
     "1ns", "100us"},
    {"host.page_time", "The CPU's time to map or unmap one page for DMA. Assumed", "20ns",
     kQuantity, kTime, "0s", "100us"},
    {"host.interrupt_latency",
     "The time from an interrupt line rising to the driver running. Assumed", "3us", kQuantity,
     kTime, "1ns", "10ms"},
    {"host.bounce_buffers",
     "If true, a device works on a copy of a mapped buffer, so that a missing sync gives stale "
     "data",
     "false", kFlag},

    {.key = "driver.strategy",
     .meaning =
         "Whether a driver moves some banks, or a fragment, while others are being encrypted",
     .initial = "serial",
     .kind = kChoice,
     .choices = kStrategies},
    {"driver.retries",
     "The maximum number of consecutive retries by a shipped driver after a fault", "3", kQuantity,
     kCount, "0", "100"},

    {"gpu.profile", "Which GPU to model", "gt555m", kProfile},
    {"gpu.chunk", "The fragment that the driver sends at once, rounded down to whole blocks",
     "8MiB", kQuantity, kSize, "16B", "1GiB"},
    {"gpu.opencl_device",
     "Part of the name of the real OpenCL device that computes the bytes; pocl if empty", ""},
    {"gpu.launch_latency", "The time from a launch to the start of its kernel. Assumed", "20us",
     kQuantity, kTime, "0s", "1s"},
    {"gpu.link_latency", "The one-way latency of the PCIe link. Assumed", "400ns", kQuantity, kTime,
     "0s", "100us"},
    {"gpu.work_group", "Work-items in a work-group. Assumed", "256", kQuantity, kCount, "1",
     "1024"},
    {"gpu.items_to_fill", "Work-items that a compute unit needs to reach its full rate. Assumed",
     "768", kQuantity, kCount, "1", "4096"},
    {"gpu.compute_units", "Compute units, which work-groups are distributed over", kFromPreset,
     kQuantity, kCount, "1", "1024"},
    {"gpu.lanes_per_unit", "Stream processors in each unit", kFromPreset, kQuantity, kCount, "1",
     "1024"},
    {"gpu.clock", "The lanes' clock", kFromPreset, kQuantity, kFrequency, "100MHz", "10GHz"},
    {"gpu.cycles_per_block", "One lane's cycles for a block, with a 128-bit key", kFromPreset,
     kQuantity, kCount, "1", "50000"},
    {"gpu.memory", "Device memory", kFromPreset, kQuantity, kSize, "4KiB", "64GiB"},
    {"gpu.memory_bandwidth", "The peak bandwidth of device memory", kFromPreset, kQuantity,
     kBandwidth, "100MB/s", "10000GB/s"},
    {"gpu.memory_channels", "64-bit channels of device memory", kFromPreset, kQuantity, kCount, "1",
     "64"},
    {"gpu.l2_cache", "The L2 cache", kFromPreset, kQuantity, kSize, "2KiB", "256MiB"},
    {"gpu.double_lanes", "Double-precision lanes in each unit", kFromPreset, kQuantity, kCount, "1",
     "1024"},
    {.key = "gpu.timing",
     .meaning = "Whether the AES job's time comes from gpu.cycles_per_block, or from its kernel",
     .initial = "calibrated",
     .kind = kChoice,
     .choices = kGpuTimings},
    {"gpu.instruction_limit",
     "A kernel is endless after this many warp instructions in which no work-group finishes",
     "500000000", kQuantity, kCount, "1000", "1000000000000000"},
    {"gpu.link_bandwidth", "The PCIe link's bandwidth in each direction, packet headers included",
     kFromPreset, kQuantity, kBandwidth, "10MB/s", "1000GB/s"},
    {"gpu.first_touch_time",
     "The CPU's time for each page of staging memory that a copy back is the first to use",
     kFromPreset, kQuantity, kTime, "0s", "100us"},
    {.key = "gpu.kernel",
     .meaning = "The AES job's OpenCL kernel. It affects simulated time if gpu.timing is executed",
     .initial = kFromPreset,
     .kind = kChoice,
     .choices = kKernels},

    {"cpu.profile", "Which CPU to model as a device", "core-i7", kProfile},
    {"cpu.clock", "The CPU's clock", kFromPreset, kQuantity, kFrequency, "10MHz", "10GHz"},
    {"cpu.cycles_per_block", "The CPU's cycles for a block, with a 128-bit key", kFromPreset,
     kQuantity, kCount, "1", "1000000"},

    {"cluster.nodes", "Hosts on the network, each with its own buses, memory and devices", "1",
     kQuantity, kCount, "1", "512"},
    {"cluster.round",
     "The maximum data that a job distributes to the nodes at once, rounded down to whole blocks",
     "1GiB", kQuantity, kSize, "16B", "16GiB"},

    {"network.profile", "Which Ethernet to model", "1gbe", kProfile},
    {"network.bandwidth", "A link's bandwidth in each direction, frame overhead included",
     kFromPreset, kQuantity, kBitRate, "1Mb/s", "10000Gb/s"},
    {"network.latency", "The one-way latency of a link", kFromPreset, kQuantity, kTime, "0s", "1s"},
    {"network.switch_latency", "The time from a frame's arrival at the switch to its departure",
     kFromPreset, kQuantity, kTime, "0s", "1s"},
    {"network.message_time", "The CPU's time to send or to receive a message, of any size",
     kFromPreset, kQuantity, kTime, "0s", "1s"},
    {"network.frame_payload", "The maximum data in a frame", kFromPreset, kQuantity, kSize, "64B",
     "64KiB"},
    {"network.frame_overhead", "The extra bytes on the wire for each frame", kFromPreset, kQuantity,
     kSize, "0B", "4KiB"},
    {"network.timeout",
     "The time until the other nodes detect the failure of a node or a link. Assumed", "200ms",
     kQuantity, kTime, "0s", "100s"},

    {"trace.detail",
     "If true, a trace also has each PCI burst, SRAM access, FIFO crossing and block", "false",
     kFlag},
    {"trace.window", "Turns trace.detail on for this time window only", "", kWindow},
    {"trace.interval",
     "The sampling interval of counters. Unless it is set, a job of known size chooses it", "100us",
     kQuantity, kTime, "100ns", "1s"},
    {"trace.secrets",
     "If true, recordings hold keys that the user supplied, or that come from a password", "false",
     kFlag},

    {"wave.window", "The time that a waveform shows, or in which its trigger may fire", "",
     kWindow},
    {"wave.scope", "The signals that a waveform shows, such as \"pci lane2\"; all if empty", ""},
    {.key = "wave.trigger",
     .meaning = "The event or the condition that triggers a waveform",
     .initial = "none",
     .kind = kTrigger,
     .choices = trigger::kAll},
    {"wave.before", "The time shown before the trigger", "2us", kQuantity, kTime, "0s", "1ms"},
    {"wave.after", "The time shown after the trigger", "20us", kQuantity, kTime, "0s", "1000s"},

    {.key = "simulation.fidelity",
     .meaning =
         "OpenSSL computes the output (fast), or the datapath does, in the TLM shell (cycle) or "
         "the RTL one (pin)",
     .initial = "cycle",
     .kind = kChoice,
     .choices = kFidelities},
    {"simulation.shortcuts",
     "If false, every clock edge and burst is simulated separately: slower, with the same results",
     "true", kFlag},

    probability("fault.retry_storm", "In a DMA block: the host answers with retries for a while"),
    probability("fault.master_abort", "In a DMA block: nothing claims a burst"),
    probability("fault.target_abort", "In a DMA block: the host ends a burst with a target abort"),
    probability("fault.parity_error",
                "In a DMA block: a bit flips on the bus, and the parity check detects it"),
    probability("fault.dma_stall", "In a DMA block: the channel stalls until it is aborted"),
    probability("fault.late_interrupt", "For an interrupt: the line rises late"),
    probability("fault.lost_interrupt", "For an interrupt: the line does not rise"),
    probability("fault.spurious_interrupt", "After a register write: the line rises with no cause"),
    probability("fault.slow_grant", "For a bank's grant: it comes late"),
    probability("fault.bit_flip", "For a bank's grant: a bit of the bank's data flips, undetected"),
    probability("fault.synchroniser_jitter",
                "At a clock edge: a clock-domain crossing is a cycle late"),
    probability("fault.surprise_removal",
                "At a register access or a DMA block: the card is removed"),
    probability("fault.gpu_watchdog", "For a launch: the kernel hangs, and the GPU is reset"),
    probability("fault.node_failure", "As frames reach or leave a node: it fails permanently"),
    probability("fault.link_failure", "As frames cross a link: it fails permanently"),
    {"fault.node",
     "The number of the only node, with its link, that faults are injected into; any if empty", ""},
    {"fault.device",
     "The one device that faults are injected into, such as board1 or gpu; any if empty", ""},
    {"fault.delay", "The maximum length of an injected retry storm, delay or hang", "100us",
     kQuantity, kTime, "1ns", "10s"},
    {"fault.window", "The time window in which faults are injected, except for jitter", "",
     kWindow},
    {"fault.limit",
     "The maximum injections of each fault per device, except for jitter; 0 for no limit", "0",
     kQuantity, kCount, "0", "1000000000"},

    {"stress.schedule", "The perturbations of one run, as `rc1000 stress` prints them", "",
     kSchedule},

    {"check.poll_limit", "The calls that a loop may repeat while the machine is idle", "2000000",
     kQuantity, kCount, "1000", "1000000000000"},
    {.key = "check.all",
     .meaning = "The policy of each rule below that is not set individually",
     .initial = "default",
     .kind = kChoice,
     .choices = kPoliciesOfAll},
};

constexpr Preset kPresets[] = {
#include "presets.inc"
};

}  // namespace

// Neither table is ever destroyed, because a program may close the machine from atexit().
const std::string& setting_for(Rule rule) {
  static const auto& kKeys = *[] {
    auto* keys = new std::array<std::string, kRuleCount>;
    for (const RuleInfo& info : rule_table()) {
      (*keys)[static_cast<std::size_t>(info.rule)].append("check.").append(info.name);
    }
    return keys;
  }();
  return kKeys[static_cast<std::size_t>(rule)];
}

std::span<const SettingInfo> setting_table() {
  static const auto& kTable = *[] {
    auto* table = new std::vector<SettingInfo>(std::begin(kSettings), std::end(kSettings));
    for (const RuleInfo& info : rule_table()) {
      table->push_back({.key = setting_for(info.rule),
                        .meaning = info.meaning,
                        .initial = kFromPreset,
                        .kind = kChoice,
                        .choices = kPolicyNames});
    }
    return table;
  }();
  return kTable;
}

std::span<const Preset> presets() {
  return kPresets;
}

}  // namespace rc1000::platform
