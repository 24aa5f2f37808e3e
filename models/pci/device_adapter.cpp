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
// A read holds the bus, so it is aborted much sooner.
constexpr Picoseconds kReadTimeout = kSecond / 100;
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
    : socket(fmt::format("to_bar{}", number).c_str()),
      map(fmt::format("BAR{}", number), bar.map, bar.bytes, recorder, accesses) {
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

std::string DeviceAdapter::PlainAccess::describe() const {
  return fmt::format("the {} offset {:#x} of BAR{}", is_read() ? "read of" : "write to", offset,
                     bar);
}

DeviceAdapter::DeviceAdapter(const sc_core::sc_module_name& name, const PciDevice& device,
                             Recorder& recorder, const Faults& faults,
                             const DmaFaults::Plan& dma_faults)
    : Function(name, header_of(device), recorder, faults),
      recorder_(recorder),
      has_dma_(device.dma != nullptr),
      dma_faults_(dma_faults, recorder) {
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

  SC_THREAD(serve_accesses);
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
    access_.emplace(bar, payload);
    access_->cause = last_write_ = latest_activity_ = targets_[bar]->map.observe(payload);
    queued_.notify();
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
  if (!access_) return;
  const Picoseconds timeout = access_->is_read() ? kReadTimeout : kWriteTimeout;
  if (now() - access_->since < timeout) {
    return payload.set_response_status(tlm::TLM_INCOMPLETE_RESPONSE);
  }
  flag_fault(fmt::format("b_transport() has not returned from {} for {}, so the device takes no "
                         "other access",
                         access_->describe(), format_time(timeout)),
             cause_of(payload), "do long work in an SC_THREAD that a write notifies");
  payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
}

void DeviceAdapter::serve_read(unsigned bar, tlm::tlm_generic_payload& payload) {
  count_access();
  access_.emplace(bar, payload);
  queued_.notify();
  sc_core::wait(sc_core::sc_time::from_value(kReadTimeout), read_returned_);
  if (access_) {
    answer_address_phase(payload);
    read_failure_ = "the device's model has failed";
  } else if (read_failure_.empty()) {
    exchange(payload, 0, std::span(read_data_).first(payload.get_data_length()));
    targets_[bar]->map.observe(payload);
    return;
  }
  payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  if (auto* transaction = payload.get_extension<Transaction>()) {
    transaction->abort_info.reason = read_failure_;
  }
}

void DeviceAdapter::serve_accesses() {
  worker_ = sc_core::sc_get_current_process_handle();
  for (;;) {
    while (!access_) sc_core::wait(queued_);
    const std::string failure = call_module(*access_);
    if (access_->is_read()) {
      read_data_ = access_->data;
      read_failure_ = failure;
      read_returned_.notify();
    } else if (!failure.empty()) {
      flag(recorder_,
           {Rule::kWriteAborted, fmt::format("{} is lost: {}", access_->describe(), failure),
            fmt::format("BAR{}", access_->bar), access_->cause,
            "check that the device takes this offset, width and value"});
    }
    access_.reset();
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
  } catch (const sc_core::sc_unwind_exception&) {
    throw;
  } catch (const std::exception& error) {
    thrown = error.what();
  } catch (...) {
    thrown = "an object that is not a std::exception";
  }
  synchronise(delay);
  if (!thrown && payload.is_response_ok()) return {};
  if (!thrown && payload.get_response_status() != tlm::TLM_INCOMPLETE_RESPONSE) {
    return "the device answered " + payload.get_response_string();
  }
  flag_fault(fmt::format("in {}, b_transport() {}", access.describe(),
                         thrown ? "threw an exception: " + *thrown : "set no response status"),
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
  delay_dma(last_write_);
  transfer(payload);
  dma_turn_.unlock();
  --transfers_in_progress_;
}

bool DeviceAdapter::may_master(const tlm::tlm_generic_payload& payload) {
  if (removed()) return false;
  const unsigned width = payload.get_streaming_width();
  if (access_ && access_->is_read() && worker_ == sc_core::sc_get_current_process_handle()) {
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

  // The bytes before an injected fault are moved separately.
  const unsigned bytes = payload.get_data_length();
  const auto injection = dma_faults_.choose(bytes);
  const unsigned before = injection ? bytes - injection->bytes_left : bytes;
  unsigned moved = 0;
  Picoseconds bus_time = 0;
  bool succeeded = true;
  for (const bool is_faulty : {false, true}) {
    const unsigned count = is_faulty ? bytes - before : before;
    if (count == 0 || !succeeded) continue;
    succeeded = move(payload, moved, count, cause, is_faulty ? injection : std::nullopt);
    moved += request_.transaction.moved;
    bus_time += request_.transaction.bus_time;
  }
  payload.set_response_status(request_.get_response_status());

  if (Record* record = dma_track_.find(cause)) {
    record->bytes = moved;
    record->details.add("bus_ps", bus_time);
    if (!succeeded) record->details.add("error", abort_name(request_.get_response_status()));
  }
  dma_track_.end(cause, now());
  dma_signal_.set(now(), false);
  latest_activity_ = cause;
  if (!succeeded) flag_abort(request_, "its DMA");
}

bool DeviceAdapter::move(const tlm::tlm_generic_payload& payload, unsigned offset, unsigned bytes,
                         const Cause& cause, const std::optional<DmaFaults::Injection>& injection) {
  std::uint8_t* data = payload.get_data_ptr() + offset;
  request_.prepare(payload.get_command(), payload.get_address() + offset, data, bytes, cause);
  // TLM repeats the pattern of byte enables from the start of the payload.
  std::vector enables(
      payload.get_byte_enable_ptr(),
      payload.get_byte_enable_ptr() +
          (payload.get_byte_enable_ptr() != nullptr ? payload.get_byte_enable_length() : 0));
  if (!enables.empty()) {
    std::ranges::rotate(enables, enables.begin() + static_cast<int>(offset % enables.size()));
    request_.set_byte_enable_ptr(enables.data());
    request_.set_byte_enable_length(enables.size());
  }
  request_.transaction.forced_abort = injection ? injection->abort() : tlm::TLM_OK_RESPONSE;
  if (!injection) return master(request_);

  dma_faults_.announce(*injection,
                       fmt::format("at bus address {:#010x}, its DMA", request_.get_address()),
                       {fmt::format("{}.dma", name()), cause});
  if (injection->kind == DmaFaults::kRetryStorm)
    request_.transaction.retried_until = now() + injection->duration;
  if (injection->kind != DmaFaults::kParityError) return master(request_);
  // The wrong bit is on the bus, so the module's own copy of written data is restored.
  if (payload.is_write()) *data ^= injection->bit;
  const bool succeeded = master(request_);
  *data ^= injection->bit;
  note_parity_error(payload.is_read());
  return succeeded;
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
