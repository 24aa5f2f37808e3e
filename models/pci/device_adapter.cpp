// Forwards BAR accesses, DMA and interrupts between the PCI bus and a user's TLM module.
#include "models/pci/device_adapter.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "base/error.h"
#include "base/triggers.h"
#include "base/units.h"

namespace rc1000::pci {
namespace {

constexpr std::uint32_t kMinBarBytes = 16;
constexpr std::uint32_t kMaxBarBytes = 64 << 20;
constexpr std::uint16_t kNoVendor = 0xFFFF;
// Accesses are retried for at most this long after a write that has not returned.
constexpr Picoseconds kWriteTimeout = kSecond;
// The adapter cannot tell which access acknowledges an interrupt, and the line may stay asserted
// for the next interrupt. So each access counts as an acknowledgement, up to this many while the
// line stays asserted.
constexpr std::uint64_t kMaxAccessesWhileRaised = 100'000;

Function::Header header_of(const PciDevice& device) {
  Function::Header header{device.vendor_id, device.device_id, device.class_code, {}};
  for (unsigned bar = 0; bar < kBars; ++bar) {
    header.bars[bar] = {device.bars[bar].bytes, {.takes_single_words = true}};
  }
  return header;
}

}  // namespace

void DeviceAdapter::validate(const PciDevice& device) {
  if (!device.module) throw bad_input("PciDevice::module is not set");
  if (device.vendor_id == 0 || device.vendor_id == kNoVendor) {
    throw bad_input("its vendor_id is {:#06x}, which means that a slot is empty", device.vendor_id);
  }
  for (unsigned number = 0; number < kBars; ++number) {
    const PciDevice::Bar& bar = device.bars[number];
    if (bar.socket == nullptr && bar.bytes == 0) continue;
    if (bar.socket == nullptr) throw bad_input("BAR{} has a size but no socket", number);
    if (!std::has_single_bit(bar.bytes) || bar.bytes < kMinBarBytes || bar.bytes > kMaxBarBytes) {
      throw bad_input("BAR{} has {} bytes, which is not a power of two from {} to {}", number,
                      bar.bytes, format_bytes(kMinBarBytes), format_bytes(kMaxBarBytes));
    }
    const auto earlier = std::span(device.bars).first(number);
    if (std::ranges::count(earlier, bar.socket, &PciDevice::Bar::socket) > 0) {
      throw bad_input("BAR{} has the socket of another BAR; each needs its own", number);
    }
  }
  if (std::ranges::none_of(device.bars, &PciDevice::Bar::socket)) throw bad_input("it has no BAR");
}

DeviceAdapter::Target::Target(unsigned number, const PciDevice::Bar& bar, Recorder& recorder,
                              Track accesses)
    : socket(fmt::format("to_bar{}", number).c_str()), map(number, bar, recorder, accesses) {
  socket.bind(*bar.socket);
}

DeviceAdapter::PlainAccess::PlainAccess(unsigned bar_number,
                                        const tlm::tlm_generic_payload& payload)
    : bar(bar_number),
      command(payload.get_command()),
      offset(payload.get_address()),
      bytes(payload.get_data_length()),
      cause(cause_of(payload)) {
  if (payload.is_write()) std::memcpy(data.data(), payload.get_data_ptr(), bytes);
  if (payload.get_byte_enable_ptr() == nullptr) return;
  std::memcpy(enables.emplace().data(), payload.get_byte_enable_ptr(), bytes);
}

DeviceAdapter::DeviceAdapter(const sc_core::sc_module_name& name, const PciDevice& device,
                             Recorder& recorder, const Faults& faults)
    : Function(name, header_of(device), recorder, faults),
      recorder_(recorder),
      has_dma_(device.dma != nullptr) {
  const Track accesses = recorder.track(this->name(), "register");
  for (unsigned bar = 0; bar < kBars; ++bar) {
    if (device.bars[bar].socket == nullptr) continue;
    targets_[bar] = std::make_unique<Target>(bar, device.bars[bar], recorder, accesses);
  }
  from_module_.register_b_transport(this, &DeviceAdapter::serve_dma);
  from_module_.register_transport_dbg(this, &DeviceAdapter::serve_dma_debug);
  if (has_dma_) {
    device.dma->bind(from_module_);
    dma_track_ = recorder.track(fmt::format("{}.dma", this->name()), "dma");
    dma_signal_ = recorder.signal(fmt::format("{}.dma_active", this->name()));
  }
  if (device.interrupt != nullptr) device.interrupt->bind(level_);

  SC_THREAD(serve_writes);
  set_stack_size(kUserCodeStackBytes);
  SC_METHOD(drive_outputs);
  sensitive << level_ << interrupt_due();
}

std::span<const Register> DeviceAdapter::registers(unsigned bar) const {
  return targets_[bar] ? targets_[bar]->map.registers() : std::span<const Register>();
}

void DeviceAdapter::bar_transport(unsigned bar, tlm::tlm_generic_payload& payload,
                                  sc_core::sc_time& /*delay*/) {
  if (payload.is_read()) {
    serve_read(bar, payload);
  } else if (payload.is_write()) {
    count_access();
    write_.emplace(bar, payload);
    write_->cause = last_write_ = latest_activity_ = targets_[bar]->map.observe(payload);
    posted_.notify();
  } else {
    answer_address_phase(payload);
  }
}

unsigned DeviceAdapter::bar_debug(unsigned bar, tlm::tlm_generic_payload& payload) {
  auto* announced = payload.get_extension<Preview>();
  if (announced == nullptr) return targets_[bar]->socket->transport_dbg(payload);
  announced->starts_dma = announced->writes && has_dma_ && !is_transferring();
  targets_[bar]->map.preview(payload, *announced);
  return 0;
}

void DeviceAdapter::answer_address_phase(tlm::tlm_generic_payload& payload) {
  if (!write_) return;
  if (now() - write_->since < kWriteTimeout) {
    return payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  }
  flag_fault(fmt::format("b_transport() has not returned from the write to offset {:#x} of BAR{} "
                         "for {}, so the device takes no other access",
                         write_->offset, write_->bar, format_time(kWriteTimeout)),
             cause_of(payload), "do long work in an SC_THREAD that the write notifies");
  payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
}

void DeviceAdapter::serve_read(unsigned bar, tlm::tlm_generic_payload& payload) {
  count_access();
  PlainAccess access(bar, payload);
  reader_ = sc_core::sc_get_current_process_handle();
  const std::string failure = call_module(access);
  reader_ = {};
  if (failure.empty()) {
    exchange(payload, 0, std::span(access.data).first(access.bytes));
    targets_[bar]->map.observe(payload);
    return;
  }
  payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  if (auto* transaction = payload.get_extension<Transaction>()) {
    transaction->abort_info.reason = failure;
  }
}

void DeviceAdapter::serve_writes() {
  for (;;) {
    while (!write_) sc_core::wait(posted_);
    if (const std::string failure = call_module(*write_); !failure.empty()) {
      flag(recorder_, {Rule::kWriteAborted,
                       fmt::format("the write to offset {:#x} of BAR{} is lost: {}", write_->offset,
                                   write_->bar, failure),
                       fmt::format("BAR{}", write_->bar), write_->cause,
                       "check that the device takes this offset, width and value"});
    }
    write_.reset();
  }
}

std::string DeviceAdapter::call_module(PlainAccess& access) {
  tlm::tlm_generic_payload payload;
  payload.set_command(access.command);
  payload.set_address(access.offset);
  payload.set_data_ptr(access.data.data());
  payload.set_data_length(access.bytes);
  payload.set_streaming_width(access.bytes);
  if (access.enables) {
    payload.set_byte_enable_ptr(access.enables->data());
    payload.set_byte_enable_length(access.bytes);
  }

  sc_core::sc_time delay;
  std::optional<std::string> thrown;
  try {
    targets_[access.bar]->socket->b_transport(payload, delay);
  } catch (const std::exception& error) {
    thrown = error.what();
  }
  synchronise(delay);
  if (!thrown && payload.is_response_ok()) return {};
  if (!thrown && payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE) {
    return "the device answered " + payload.get_response_string();
  }
  flag_fault(
      fmt::format("in the {} offset {:#x} of BAR{}, b_transport() {}",
                  access.command == tlm::TLM_READ_COMMAND ? "read of" : "write to", access.offset,
                  access.bar, thrown ? "threw an exception: " + *thrown : "set no response status"),
      access.cause, thrown ? "" : "call set_response_status(tlm::TLM_OK_RESPONSE)");
  return "the device's model has failed";
}

void DeviceAdapter::count_access() {
  if (level_.read() && ++accesses_while_raised_ < kMaxAccessesWhileRaised) note_acknowledgement();
}

void DeviceAdapter::serve_dma(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (sc_core::sc_get_current_process_handle().proc_kind() == sc_core::SC_METHOD_PROC_) {
    flag_fault("it starts a DMA from an SC_METHOD, which cannot wait for the bus", last_write_,
               "start the DMA from an SC_THREAD");
    return payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  }
  synchronise(delay);
  if (payload.get_data_length() == 0 || payload.get_command() == tlm::TLM_IGNORE_COMMAND) {
    return payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }
  if (!may_master(payload)) return payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  ++transfers_;
  ++transfers_in_progress_;
  dma_turn_.lock();  // the function has one request line
  transfer(payload);
  dma_turn_.unlock();
  --transfers_in_progress_;
}

bool DeviceAdapter::may_master(const tlm::tlm_generic_payload& payload) {
  if (removed()) return false;
  const unsigned width = payload.get_streaming_width();
  if (reader_.valid() && reader_ == sc_core::sc_get_current_process_handle()) {
    flag_fault("it starts a DMA inside a read of a BAR, which still holds the bus", last_write_,
               "start the DMA from a write, or from an SC_THREAD");
  } else if (width != 0 && width < payload.get_data_length()) {
    flag_fault(fmt::format("its DMA of {} bytes has a streaming width of {}, and PCI cannot stream",
                           payload.get_data_length(), width),
               last_write_, "call set_streaming_width() with the data length");
  } else if (!is_master()) {
    flag(recorder_, {Rule::kDmaWithoutBusMastering, "it starts a DMA while bus mastering is off",
                     "COMMAND.MASTER", last_write_});
  } else {
    return true;
  }
  return false;
}

void DeviceAdapter::transfer(tlm::tlm_generic_payload& payload) {
  const Cause cause = dma_track_.add(last_write_, [&] {
    return Record{.name = "transfer",
                  .action = payload.is_read() ? "upload" : "download",
                  .start = now(),
                  .address = payload.get_address(),
                  .bytes = 0};
  });
  dma_signal_.set(now(), true);
  recorder_.fire(trigger::kDmaStart, now());

  request_.prepare(payload.get_command(), payload.get_address(), payload.get_data_ptr(),
                   payload.get_data_length(), cause);
  request_.set_byte_enable_ptr(payload.get_byte_enable_ptr());
  request_.set_byte_enable_length(payload.get_byte_enable_length());
  const bool succeeded = master(request_);
  payload.set_response_status(request_.get_response_status());

  if (Record* record = dma_track_.find(cause)) {
    record->bytes = request_.transaction.moved;
    record->details.add("bus_ps", request_.transaction.bus_time);
    if (!succeeded) record->details.add("error", abort_name(request_.get_response_status()));
  }
  dma_track_.end(cause, now());
  dma_signal_.set(now(), false);
  latest_activity_ = cause;
  if (!succeeded) flag_abort(request_, "its DMA");
}

void DeviceAdapter::drive_outputs() {
  if (!level_.read()) accesses_while_raised_ = 0;
  drive_interrupt({level_.read() ? 1U : 0U, "INTA#", latest_activity_});
}

void DeviceAdapter::flag_fault(const std::string& message, const Cause& cause,
                               const std::string& fix) {
  flag(recorder_, {Rule::kDeviceFault, message, {}, cause, fix});
}

}  // namespace rc1000::pci
