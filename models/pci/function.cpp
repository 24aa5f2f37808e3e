#include "models/pci/function.h"

#include <rc1000/regs/pci.h>

#include <string>

#include "models/base/kernel_time.h"
#include "models/pci/config_space_table.h"

namespace rc1000::pci {
namespace {

constexpr std::uint32_t bar_offset(unsigned bar) {
  return RC1000_PCI_BAR0 + bar * kWordBytes;
}

}  // namespace

Function::Function(const sc_core::sc_module_name& name, const Header& header, Recorder& recorder)
    : sc_module(name),
      header_(header),
      recorder_(recorder),
      config_space_(pci_table::kRegisters, kConfigBytes,
                    recorder.track(std::string(this->name()) + ".config", "register")),
      interrupts_(recorder.track(this->name(), "interrupt")),
      interrupt_line_(recorder.signal(std::string(this->name()) + ".interrupt")) {
  config.register_b_transport(this, &Function::config_transport);
  config.register_transport_dbg(this, &Function::config_debug);

  config_space_[RC1000_PCI_VENDOR] = header.vendor_id;
  config_space_[RC1000_PCI_DEVICE] = header.device_id;
  config_space_[RC1000_PCI_SUBSYSTEM] =
      header.vendor_id | (std::uint32_t{header.device_id} << RC1000_PCI_SUBSYSTEM_DEVICE_SHIFT);
  config_space_[RC1000_PCI_CLASS] = header.class_code << RC1000_PCI_CLASS_CODE_SHIFT;
  config_space_[RC1000_PCI_STATUS] = (header.bars[0].timing.devsel_clocks - 1)
                                     << RC1000_PCI_STATUS_DEVSEL_SHIFT;

  for (unsigned bar = 0; bar < kBars; ++bar) {
    // The address bits below the size are wired to zero; a BAR that is absent has no others.
    const std::uint32_t address_bits = ~(header.bars[bar].bytes - 1);
    config_space_.on_write(bar_offset(bar), [this, bar, address_bits](const auto&) {
      config_space_[bar_offset(bar)] &= address_bits;
    });
    if (header.bars[bar].bytes == 0) continue;
    bars[bar] = std::make_unique<BarSocket>(("bar" + std::to_string(bar)).c_str());
    bars[bar]->register_b_transport(this, &Function::serve_bar, static_cast<int>(bar));
    bars[bar]->register_transport_dbg(this, &Function::serve_bar_debug, static_cast<int>(bar));
  }
}

void Function::drive_interrupt(const char* source, const Cause& cause) {
  const bool level = source != nullptr;
  interrupt.write(level);
  if (std::exchange(interrupting_, level) == level) return;
  interrupt_line_.set(now(), level);
  if (!level) return interrupts_.end(interruption_, now());
  interruption_ =
      interrupts_.add(cause, [source] { return Record{.name = source, .start = now()}; });
  recorder_.blame(wire_of(interrupt), interruption_);
  recorder_.fire(trigger::kInterrupt, now());
}

unsigned Function::latency_timer() const {
  return config_space_[RC1000_PCI_LATENCY_TIMER];
}

std::optional<Function::Hit> Function::decode(std::uint64_t address) const {
  if ((config_space_[RC1000_PCI_COMMAND] & RC1000_PCI_COMMAND_MEMORY) == 0) return std::nullopt;
  for (unsigned bar = 0; bar < kBars; ++bar) {
    const std::uint64_t offset = address - config_space_[bar_offset(bar)];
    if (offset < header_.bars[bar].bytes) return Hit{bar, static_cast<std::uint32_t>(offset)};
  }
  return std::nullopt;
}

bool Function::is_master() const {
  return (config_space_[RC1000_PCI_COMMAND] & RC1000_PCI_COMMAND_MASTER) != 0;
}

bool Function::master(Request& request) {
  // A bus that does not know the extension moves everything.
  request.transaction.moved = request.get_data_length();
  request.transaction.retried_out = false;
  sc_core::sc_time delay;
  dma->b_transport(request, delay);
  synchronise(delay);
  if (request.is_response_ok()) return true;
  const bool unclaimed = request.get_response_status() == tlm::TLM_ADDRESS_ERROR_RESPONSE;
  config_space_[RC1000_PCI_STATUS] |=
      unclaimed ? RC1000_PCI_STATUS_RECEIVED_MASTER_ABORT : RC1000_PCI_STATUS_RECEIVED_TARGET_ABORT;
  return false;
}

bool Function::received_abort() const {
  return (config_space_[RC1000_PCI_STATUS] &
          (RC1000_PCI_STATUS_RECEIVED_MASTER_ABORT | RC1000_PCI_STATUS_RECEIVED_TARGET_ABORT)) != 0;
}

void Function::config_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  synchronise(delay);
  config_space_.transport(payload);
  if (payload.is_write()) config_written_.notify(sc_core::SC_ZERO_TIME);
}

unsigned Function::config_debug(tlm::tlm_generic_payload& payload) {
  return config_space_.debug(payload);
}

void Function::serve_bar(int bar, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  synchronise(delay);
  payload.set_response_status(check_access(payload, header_.bars[bar].bytes));
  if (payload.is_response_ok()) bar_transport(bar, payload, delay);
  if (!payload.is_response_ok()) {
    config_space_[RC1000_PCI_STATUS] |= RC1000_PCI_STATUS_SIGNALLED_TARGET_ABORT;
  }
}

unsigned Function::serve_bar_debug(int bar, tlm::tlm_generic_payload& payload) {
  return bar_debug(bar, payload);
}

}  // namespace rc1000::pci
