// Address decoding and forwarding of transactions, for both the PCI bus and the PCIe link.
#include "models/pci/segment.h"

#include "models/tlm/kernel_time.h"

namespace rc1000::pci {
namespace {

// Configuration accesses are decoded at medium speed, and never burst.
constexpr TargetTiming kConfigTiming{.disconnect_bytes = kWordBytes};

}  // namespace

Segment::Segment(const sc_core::sc_module_name& name) : sc_module(name) {
  masters_.register_b_transport(this, &Segment::transport);
  masters_.register_transport_dbg(this, &Segment::debug);
}

void Segment::attach_host(tlm::tlm_initiator_socket<>& cpu, tlm::tlm_target_socket<>& memory,
                          const TargetTiming& timing) {
  cpu.bind(masters_);
  agents_.emplace_back();
  memory_target_ = add_target(memory);
  memory_timing_ = timing;
  attached("host", true);
}

void Segment::attach(Function& function, unsigned slot, const std::string& name) {
  function.dma.bind(masters_);
  Agent agent{&function, slot, add_target(function.config)};
  for (unsigned bar = 0; bar < kBars; ++bar) {
    if (function.bars[bar]) agent.bar_targets[bar] = add_target(*function.bars[bar]);
  }
  agents_.push_back(agent);
  attached(name.empty() ? function.basename() : name, false);
}

int Segment::add_target(tlm::tlm_target_socket<>& socket) {
  targets_.bind(socket);
  return target_count_++;
}

std::optional<Segment::Route> Segment::decode(unsigned master, Space space,
                                              std::uint64_t address) const {
  const Function* initiator = function_of(master);
  for (const Agent& agent : agents_) {
    if (agent.function == nullptr || agent.function == initiator) continue;
    if (space == Space::kConfig) {
      const std::uint64_t offset = address - config_address(agent.slot, 0);
      if (offset < kConfigBytes) {
        return Route{agent.config_target, offset, kConfigBytes - offset, &kConfigTiming, initiator};
      }
    } else if (const auto hit = agent.function->decode(address)) {
      const Function::Bar& bar = agent.function->header().bars[hit->bar];
      return Route{agent.bar_targets[hit->bar], hit->offset, bar.bytes - hit->offset, &bar.timing,
                   initiator};
    }
  }
  if (initiator == nullptr || space == Space::kConfig) return std::nullopt;
  return Route{memory_target_, address, UINT64_MAX, &memory_timing_, initiator};
}

tlm::tlm_response_status Segment::claim(const Route& route, tlm::tlm_generic_payload& payload,
                                        unsigned offset, unsigned bytes, Picoseconds at) {
  const auto response = forward(tlm::TLM_IGNORE_COMMAND, route, payload, offset, bytes,
                                to_sc_time(earlier_by(at, now())));
  // A target is not required to support TLM_IGNORE_COMMAND.
  return response == tlm::TLM_COMMAND_ERROR_RESPONSE ? tlm::TLM_OK_RESPONSE : response;
}

tlm::tlm_response_status Segment::deliver(const Route& route, tlm::tlm_generic_payload& payload,
                                          unsigned offset, unsigned bytes) {
  return forward(payload.get_command(), route, payload, offset, bytes, sc_core::SC_ZERO_TIME);
}

tlm::tlm_response_status Segment::forward(tlm::tlm_command command, const Route& route,
                                          tlm::tlm_generic_payload& payload, unsigned offset,
                                          unsigned bytes, sc_core::sc_time delay) {
  if (spare_requests_.empty()) spare_requests_.push_back(std::make_unique<Request>());
  std::unique_ptr<Request> borrowed = std::move(spare_requests_.back());
  spare_requests_.pop_back();
  Request& part = *borrowed;
  part.prepare(command, route.address, payload.get_data_ptr() + offset, bytes, cause_of(payload),
               via_of(payload));
  part.transaction.writes = payload.is_write();
  part.transaction.master = route.master;
  if (route.timing != &kConfigTiming) part.set_bus_address(payload.get_address() + offset);
  std::vector<unsigned char> enables;
  if (payload.get_byte_enable_ptr() != nullptr) {
    for (unsigned i = offset; i < offset + bytes; ++i) {
      enables.push_back(byte_enabled(payload, i) ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED);
    }
    part.set_byte_enable_ptr(enables.data());
    part.set_byte_enable_length(bytes);
  }
  targets_[route.target]->b_transport(part, delay);
  if (command != tlm::TLM_IGNORE_COMMAND) synchronise(delay);
  if (!part.is_response_ok()) {
    const AbortInfo abort_info = std::exchange(part.transaction.abort_info, {});
    if (auto* whole = payload.get_extension<Transaction>()) whole->abort_info = abort_info;
  }
  spare_requests_.push_back(std::move(borrowed));
  return part.get_response_status();
}

void Segment::transport(int master, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  std::optional<Transaction> plain;
  auto* given = payload.get_extension<Transaction>();
  Transaction& transaction = given != nullptr ? *given : plain.emplace();
  transaction.timed = true;
  transaction.moved = 0;
  transaction.abort_info.clear();
  transaction.bus_time = 0;
  const unsigned length = payload.get_data_length();
  if (length == 0 || payload.get_streaming_width() < length) {
    payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    return;
  }
  const Picoseconds asked = now() + std::exchange(delay, sc_core::SC_ZERO_TIME).value();
  payload.set_response_status(carry(master, payload, transaction, asked));
  if (!payload.is_response_ok()) float_high(payload, transaction.moved, length - transaction.moved);
}

unsigned Segment::debug(int master, tlm::tlm_generic_payload& payload) {
  const auto* transaction = payload.get_extension<Transaction>();
  const std::uint64_t address = payload.get_address();
  const auto route =
      decode(master, transaction != nullptr ? transaction->space : Space::kMemory, address);
  if (!route) return 0;
  payload.set_address(route->address);
  const unsigned bytes = targets_[route->target]->transport_dbg(payload);
  payload.set_address(address);
  return bytes;
}

}  // namespace rc1000::pci
