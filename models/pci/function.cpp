// The configuration space, BAR decoding and bus mastering that all PCI functions share.
#include "models/pci/function.h"

#include <fmt/core.h>
#include <rc1000/regs/pci.h>

#include <string>

#include "models/pci/config_space_table.h"
#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"

namespace rc1000::pci {
namespace {

constexpr std::uint32_t bar_offset(unsigned bar) {
  return RC1000_PCI_BAR0 + bar * kWordBytes;
}

}  // namespace

Function::Function(const sc_core::sc_module_name& name, const Header& header, Recorder& recorder,
                   const Faults& faults)
    : sc_module(name),
      header_(header),
      recorder_(recorder),
      config_space_(pci_table::kRegisters, kConfigBytes,
                    recorder.track(std::string(this->name()) + ".config", "register")),
      line_(recorder, this->name(), faults.interrupt),
      removal_(faults.removal),
      late_dma_(faults.late_dma) {
  config_space_.check_as("configuration space", recorder, RegisterFile::Strictness::kLax);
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
    if (header.bars[bar].bytes == 0) continue;
    bars[bar] = std::make_unique<BarSocket>(("bar" + std::to_string(bar)).c_str());
    bars[bar]->register_b_transport(this, &Function::serve_bar, static_cast<int>(bar));
    bars[bar]->register_transport_dbg(this, &Function::serve_bar_debug, static_cast<int>(bar));
  }
}

unsigned Function::latency_timer() const {
  return config_space_[RC1000_PCI_LATENCY_TIMER];
}

std::optional<Function::Hit> Function::decode(std::uint64_t address) const {
  if (!decodes()) return std::nullopt;
  for (unsigned bar = 0; bar < kBars; ++bar) {
    const std::uint64_t offset = address - config_space_[bar_offset(bar)];
    if (offset < header_.bars[bar].bytes) return Hit{bar, static_cast<std::uint32_t>(offset)};
  }
  return std::nullopt;
}

bool Function::decodes() const {
  return (config_space_[RC1000_PCI_COMMAND] & RC1000_PCI_COMMAND_MEMORY) != 0;
}

bool Function::is_master() const {
  return !removed_ && (config_space_[RC1000_PCI_COMMAND] & RC1000_PCI_COMMAND_MASTER) != 0;
}

bool Function::master(Request& request) {
  // A bus that ignores the Transaction extension moves all the bytes.
  request.transaction.moved = request.get_data_length();
  request.transaction.timed = request.transaction.retried_out = false;
  sc_core::sc_time delay;
  const std::uint64_t address = request.get_address();
  dma->b_transport(request, delay);
  request.set_address(address);  // an interconnect may have translated it
  synchronise(delay);
  if (request.is_response_ok()) return true;
  const bool unclaimed = request.get_response_status() == tlm::TLM_ADDRESS_ERROR_RESPONSE;
  config_space_[RC1000_PCI_STATUS] |=
      unclaimed ? RC1000_PCI_STATUS_RECEIVED_MASTER_ABORT : RC1000_PCI_STATUS_RECEIVED_TARGET_ABORT;
  return false;
}

void Function::flag_abort(const Request& request, const std::string& who, Rule if_unmapped) {
  const Transaction& transaction = request.transaction;
  const AbortInfo& abort_info = transaction.abort_info;
  if (abort_info.injected) return;
  const bool unclaimed = request.get_response_status() == tlm::TLM_ADDRESS_ERROR_RESPONSE;
  const Rule rule = abort_info.rule.value_or(unclaimed ? Rule::kDmaUnmapped : Rule::kDmaAborted);
  const std::string ending = transaction.retried_out
                                 ? fmt::format("{} retries", transaction.retry_limit)
                                 : fmt::format("a {}", abort_name(request.get_response_status()));
  const unsigned moved = transaction.timed ? transaction.moved : 0;
  flag(recorder_, {rule == Rule::kDmaUnmapped ? if_unmapped : rule,
                   fmt::format("{} stopped in {}: its {} of {} bytes at bus address {:#010x} {}",
                               who, ending, request.is_read() ? "read" : "write",
                               request.get_data_length() - moved, request.get_address() + moved,
                               abort_info.reason.empty() ? "was not taken" : abort_info.reason),
                   via_of(request), cause_of(request)});
}

void Function::note_parity_error(bool received) {
  const bool responds =
      (config_space_[RC1000_PCI_COMMAND] & RC1000_PCI_COMMAND_PARITY_RESPONSE) != 0;
  config_space_[RC1000_PCI_STATUS] |= flag_if(received, RC1000_PCI_STATUS_DETECTED_PARITY_ERROR) |
                                      flag_if(responds, RC1000_PCI_STATUS_MASTER_PARITY_ERROR);
}

void Function::maybe_inject_removal(const Cause& cause) {
  if (removed_ || !removal_.should_inject()) return;
  removed_ = true;
  line_.unplug();
  removal_.announce(recorder_, {name(), cause}, "the card is pulled from its slot");
}

bool Function::delay_dma(const Cause& cause) const {
  const Picoseconds delay = late_dma_(0, cause);
  wait_for(delay);
  return delay > 0;
}

bool Function::answer_if_removed(tlm::tlm_generic_payload& payload) const {
  if (!removed_) return false;
  payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  float_high(payload, 0, payload.get_data_length());
  if (auto* transaction = payload.get_extension<Transaction>())
    transaction->abort_info.injected = true;
  return true;
}

Preview Function::preview(unsigned bar, std::uint64_t offset, unsigned bytes,
                          std::optional<std::uint32_t> value, const Cause& cause) {
  Preview announced;
  announced.writes = value.has_value();
  std::uint32_t word = value.value_or(0);
  probe_.prepare(tlm::TLM_IGNORE_COMMAND, offset, &word, bytes, cause);
  probe_.set_extension(&announced);
  bar_debug(bar, probe_);
  probe_.clear_extension(&announced);
  return announced;
}

std::optional<std::uint32_t> Function::try_peek(std::optional<unsigned> bar, std::uint32_t offset,
                                                unsigned bytes) {
  std::uint32_t word = 0;
  Payload payload;  // a debugger may have stopped the program while probe_ is in use
  payload.prepare(tlm::TLM_READ_COMMAND, offset, &word, bytes);
  const unsigned moved = bar ? bar_debug(*bar, payload) : config_space_.debug(payload);
  return moved == bytes ? std::optional(word) : std::nullopt;
}

void Function::flag_decode_off(unsigned bar, bool writes, const Cause& cause) {
  flag(recorder_, {Rule::kDecodeOff,
                   fmt::format("BAR{} is {} while the device's memory decoding is off, so {}", bar,
                               writes ? "written" : "read",
                               writes ? "the write is lost" : "it gives all ones"),
                   "COMMAND.MEMORY", cause});
}

bool Function::received_abort() const {
  return (config_space_[RC1000_PCI_STATUS] &
          (RC1000_PCI_STATUS_RECEIVED_MASTER_ABORT | RC1000_PCI_STATUS_RECEIVED_TARGET_ABORT)) != 0;
}

void Function::config_transport(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  synchronise_data_phase(payload, delay);
  if (answer_if_removed(payload)) return;
  config_space_.transport(payload);
  if (payload.is_write()) follow_config_write();
}

// The address bits below a BAR's size are hard-wired to zero. In an unimplemented BAR, all bits
// are.
void Function::follow_config_write() {
  for (unsigned bar = 0; bar < kBars; ++bar)
    config_space_[bar_offset(bar)] &= ~(header_.bars[bar].bytes - 1);
  config_written_.notify(sc_core::SC_ZERO_TIME);
}

unsigned Function::config_debug(tlm::tlm_generic_payload& payload) {
  const unsigned bytes = config_space_.debug(payload);
  if (payload.is_write()) follow_config_write();
  return bytes;
}

void Function::serve_bar(int bar, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  synchronise_data_phase(payload, delay);
  const bool moves_data = payload.is_read() || payload.is_write();
  if (moves_data) maybe_inject_removal(cause_of(payload));
  if (answer_if_removed(payload)) return;
  if (!decodes()) {  // only a bus with its own decoder forwards such an access
    flag_decode_off(bar, payload.is_write(), cause_of(payload));
    float_high(payload, 0, payload.get_data_length());
    return payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
  }
  if (moves_data) line_.accessed(payload.is_write(), cause_of(payload));
  payload.set_response_status(check_access(payload, header_.bars[bar].bytes));
  if (payload.is_response_ok()) bar_transport(bar, payload, delay);
  if (!payload.is_response_ok() && payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE) {
    config_space_[RC1000_PCI_STATUS] |= RC1000_PCI_STATUS_SIGNALLED_TARGET_ABORT;
  }
}

unsigned Function::serve_bar_debug(int bar, tlm::tlm_generic_payload& payload) {
  return payload.get_address() < header_.bars[bar].bytes ? bar_debug(bar, payload) : 0;
}

}  // namespace rc1000::pci
