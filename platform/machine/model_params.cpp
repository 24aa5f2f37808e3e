#include "platform/machine/model_params.h"

#include <cstdio>
#include <sstream>

#include "platform/machine/faults.h"
#include "platform/machine/schedule.h"

namespace rc1000::platform {
namespace {

// A word may be typed with or without its plus sign.
std::string plusargs_in(const std::string& typed) {
  std::string text;
  std::istringstream words(typed);
  for (std::string word; words >> word;) text += (word.starts_with('+') ? " " : " +") + word;
  return text;
}

// PCI allows a host bridge twice the initial latency of other targets.
constexpr unsigned kHostBridgeFirstDataClocks = 32;

unsigned unsigned_setting(const Settings& settings, std::string_view key) {
  return static_cast<unsigned>(settings.number(key));
}

bool shortcuts(const Settings& settings) {
  return settings.number("simulation.shortcuts") != 0;
}

pci::InterruptLine::Faults interrupt_faults(const Settings& settings, std::string_view device,
                                            unsigned node) {
  return {device_fault(settings, "fault.late_interrupt", device, node),
          device_fault(settings, "fault.lost_interrupt", device, node),
          device_fault(settings, "fault.spurious_interrupt", device, node)};
}

}  // namespace

std::string name_of_card(unsigned card) {
  return card == 0 ? "board" : fmt::format("board{}", card);
}

host::Bridge::Params pci_bridge_params(const Settings& settings) {
  return {settings.number("host.bridge_latency"), unsigned_setting(settings, "host.posted_writes"),
          Schedule::instance().latency(perturb::kWrite, "the posted write from {}")};
}

pci::Bus::Params bus_params(const Settings& settings) {
  return {settings.number("pci.clock"), shortcuts(settings)};
}

pci::TargetTiming host_memory_timing(const Settings& settings) {
  const Picoseconds latency = settings.number("host.memory_latency");
  return {.devsel_clocks = 1,
          .read_latency = latency,
          .write_latency = latency,
          .disconnect_bytes = unsigned_setting(settings, "host.burst_boundary"),
          .first_data_clocks = kHostBridgeFirstDataClocks};
}

host::Host::Params host_params(const Settings& settings) {
  const host::Bridge::Params pci_bridge = pci_bridge_params(settings);
  // The PCIe link has its own latency.
  return {.pci_bridge = pci_bridge,
          .express_bridge = {0, pci_bridge.posted_writes, pci_bridge.posted_write},
          .latency_timer = unsigned_setting(settings, "pci.latency_timer"),
          .seed = settings.number("seed")};
}

pci::ExpressLink::Params link_params(const Settings& settings) {
  return {settings.number("gpu.link_bandwidth"), settings.number("gpu.link_latency")};
}

pci::Function::Faults function_faults(const Settings& settings, std::string_view device,
                                      unsigned node) {
  return {interrupt_faults(settings, device, node),
          device_fault(settings, "fault.surprise_removal", device, node),
          Schedule::instance().latency(perturb::kDma, "a step of the DMA from {}")};
}

pci::DmaFaults::Plan dma_faults(const Settings& settings, std::string_view device, unsigned node) {
  const auto fault = [&](const char* key) { return device_fault(settings, key, device, node); };
  return {fault("fault.retry_storm"), fault("fault.master_abort"), fault("fault.target_abort"),
          fault("fault.parity_error"), fault("fault.dma_stall")};
}

board::Board::Params board_params(const Settings& settings, unsigned node, unsigned card) {
  const std::string name = name_of_card(card);
  const auto fault = [&](std::string_view key) { return device_fault(settings, key, name, node); };
  const std::uint64_t seed = settings.number("seed") + scramble(card);  // scramble(0) is 0
  const std::uint64_t jitter_probability =
      is_exposed_to_faults(settings, name, node) ? settings.number("fault.synchroniser_jitter") : 0;
  const rc1000_jitter jitter{scale_up(jitter_probability, 1ULL << 32, kCertain),
                             scramble(seed) + scramble(node)};
  return {.plx = {settings.number("pci.local_clock"), function_faults(settings, name, node),
                  dma_faults(settings, name, node),
                  settings.text("pci.dma_done_address") == "end"
                      ? board::DmaEngine::DoneAddress::kEndOfBlock
                      : board::DmaEngine::DoneAddress::kStartOfBlock},
          .control = {settings.number("fpga.memory_clock"), settings.number("fpga.core_clock")},
          .fpga = {settings.number("fpga.configuration_time"),
                   shortcuts(settings),
                   settings.number("fpga.silence_limit"),
                   [](const char* text) { std::fputs(text, stderr); },
                   seed,
                   jitter,
                   is_fast(settings),
                   settings.text("fpga.initial") == "random",
                   plusargs_in(settings.text("fpga.plusargs")),
                   {},
                   static_cast<std::uint16_t>(
                       scale_up(settings.number("fpga.backpressure"), 1U << 16, kCertain)),
                   settings.number("fpga.bus_timeout")},
          .arbiter = {settings.number("sram.grant_latency"), fault("fault.slow_grant"),
                      Schedule::instance().latency(perturb::kGrant, "the grant of a bank")},
          .bit_flip = fault("fault.bit_flip")};
}

gpu::Gpu::Params gpu_params(const Settings& settings, unsigned node) {
  return {.memory_bytes = settings.number("gpu.memory"),
          .launch_latency = settings.number("gpu.launch_latency"),
          .faults = {interrupt_faults(settings, "gpu", node)},
          .watchdog = device_fault(settings, "fault.gpu_watchdog", "gpu", node)};
}

}  // namespace rc1000::platform
