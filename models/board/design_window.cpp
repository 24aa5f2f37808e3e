#include "models/board/design_window.h"

#include <fmt/format.h>
#include <rc1000/regs/board.h>
#include <rc1000/regs/bridge.h>

#include "models/board/bridge_table.h"
#include "models/pci/transaction.h"
#include "models/tlm/reporting.h"

namespace rc1000::board {
namespace {

RegisterMap map_of_bridge(const fpga::Interfaces& interfaces) {
  RegisterMap map;
  for (const Register& one : bridge_table::kRegisters) {
    map.registers.push_back({one.name, one.offset, one.bytes, one.reset});
    for (const Field& field : one.fields) {
      map.registers.back().fields.push_back(
          {field.name, field.mask, static_cast<RegisterMap::Access>(field.access)});
    }
  }
  for (const fpga::Interfaces::Port& port : interfaces.ports)
    map.memories.push_back({port.name, port.offset, (port.bits + 31) / 32 * pci::kWordBytes});
  map.memories.push_back({"DIRECTORY", RC1000_BRIDGE_DIRECTORY, RC1000_BRIDGE_DIRECTORY_BYTES});
  return map;
}

std::string ranges_of(const fpga::Interfaces& interfaces) {
  std::vector<std::string> ranges;
  for (const fpga::Interfaces::Bus& bus : interfaces.buses) {
    if (bus.window_bytes == 0) continue;
    ranges.push_back(fmt::format("{} is at {:#x} to {:#x}", bus.name, bus.window_offset,
                                 bus.window_offset + bus.window_bytes - 1));
  }
  return ranges.empty() ? "the design has no slave"
                        : fmt::format("{}", fmt::join(ranges, ", and "));
}

std::uint32_t offset_of(const tlm::tlm_generic_payload& piece, std::uint32_t base) {
  return (base & RC1000_BOARD_WINDOW_BASE_PAGE) + piece.get_address() - RC1000_CARD_WINDOW;
}

}  // namespace

void DesignWindow::follow_design() {
  if (interfaces_ == fpga_.interfaces()) return;
  maps_.clear();
  interfaces_ = fpga_.interfaces();
  bridge_registers_ = map_of_bridge(*interfaces_);
  const std::string path = fpga_.name();
  for (const fpga::Interfaces::Bus& bus : interfaces_->buses) {
    maps_.emplace_back(
        bus.name, bus.map, bus.window_bytes, recorder_,
        bus.window_bytes != 0 ? recorder_.track(path + "." + bus.name, "register") : Track());
  }
  maps_.emplace_back("the bridge's registers", bridge_registers_, RC1000_BRIDGE_DIRECTORY,
                     recorder_, recorder_.track(path + ".bridge", "register"));
}

pci::MappedBar* DesignWindow::decode(tlm::tlm_generic_payload& piece, std::uint32_t base,
                                     bool writes) {
  follow_design();
  const std::uint32_t offset = offset_of(piece, base);
  piece.set_address(offset);
  if ((base & RC1000_BOARD_WINDOW_BASE_BRIDGE) != 0) return &maps_.back();
  const fpga::Interfaces::Bus* slave = interfaces_->slave_at(offset);
  if (slave != nullptr && slave->can(writes)) {
    if (offset % pci::kWordBytes >= slave->data_bytes) {
      flag(recorder_,
           {Rule::kWrongWidth,
            fmt::format("offset {:#x} is beyond the {} data bits of {}", offset,
                        8 * slave->data_bytes, slave->name),
            slave->name, cause_of(piece), "register n of a narrow slave is at offset 4 * n"});
    } else if (writes && piece.get_data_length() < slave->data_bytes && !slave->has_strobes()) {
      flag(recorder_,
           {Rule::kWrongWidth,
            fmt::format("{} has no byte strobes, so a write of {} bits changes all {}", slave->name,
                        8 * piece.get_data_length(), 8 * slave->data_bytes),
            slave->name, cause_of(piece), "write the whole word, or give the slave byte strobes"});
    }
    piece.set_address(offset - slave->window_offset);
    return &maps_[slave - interfaces_->buses.data()];
  }
  flag(recorder_,
       {Rule::kUnmappedAccess,
        fmt::format("the {} offset {:#x} of the design's window reaches nothing: {}",
                    writes ? "write to" : "read of", offset,
                    slave != nullptr ? fmt::format("{} has no {} channels", slave->name,
                                                   writes ? "write" : "read")
                                     : ranges_of(*interfaces_)),
        "WINDOW_BASE", cause_of(piece),
        "check the offset; it counts bytes, and `design build` prints each slave's range"});
  return nullptr;
}

void DesignWindow::preview(tlm::tlm_generic_payload& payload, std::uint32_t base,
                           Preview& announced) {
  if (!announced.writes) return;
  const std::uint64_t address = payload.get_address();
  if (pci::MappedBar* map = decode(payload, base, true)) map->preview(payload, announced);
  payload.set_address(address);
}

std::string DesignWindow::access(tlm::tlm_generic_payload& piece, std::uint32_t base) {
  fpga::WindowPort& port = fpga_.window;
  port.wait_until_free();
  if (!is_present()) return "the design has been unloaded";
  if (fpga_.reset.read()) {
    flag(recorder_,
         {Rule::kNoDesign, "the design's window is used while the design is held in reset",
          "FPGA_RESET.ASSERT", cause_of(piece), "write 0 to FPGA_RESET first"});
    return "the design is held in reset";
  }
  const std::uint32_t offset = offset_of(piece, base);
  if (std::optional<Violation> failure = port.failure()) {
    failure->message =
        "the design cannot be used until it is reset or loaded, because " + failure->message;
    failure->cause = cause_of(piece);
    flag(recorder_, *failure);
    return failure->message;
  }

  const unsigned first = offset % pci::kWordBytes;
  pci::MappedBar* map = decode(piece, base, piece.is_write());
  if (map == nullptr) {
    float_high(piece, 0, piece.get_data_length());
    return {};
  }
  fpga::WindowAccess access{piece.is_write(), (base & RC1000_BOARD_WINDOW_BASE_BRIDGE) != 0,
                            offset - first};
  const auto lanes_of = [&](std::uint32_t& word) {
    return std::span(reinterpret_cast<std::uint8_t*>(&word) + first, piece.get_data_length());
  };
  for (unsigned byte = 0; byte < piece.get_data_length(); ++byte)
    access.enables |= (byte_enabled(piece, byte) ? 1U : 0U) << (first + byte);
  if (access.writes) exchange(piece, 0, lanes_of(access.data));
  access.cause = access.writes ? map->observe(piece) : cause_of(piece);
  port.start(access);
  if (access.writes) return {};

  const auto design = interfaces_;
  std::optional<std::uint32_t> data = port.result();
  if (!data || design != interfaces_)
    return port.failure() ? port.failure()->message : "the design was reset meanwhile";
  exchange(piece, 0, lanes_of(*data));
  map->observe(piece);
  return {};
}

void DesignWindow::transport(tlm::tlm_generic_payload& payload, std::uint32_t base) {
  payload.set_response_status(check_access(payload, RC1000_CARD_BOARD_BYTES));
  if (!payload.is_response_ok() || !(payload.is_read() || payload.is_write())) return;
  const auto* origin = payload.get_extension<CauseExtension>();
  Payload piece;
  std::array<std::uint8_t, pci::kWordBytes> enables{};
  for (unsigned done = 0, bytes = 0; done < payload.get_data_length(); done += bytes) {
    const std::uint64_t address = payload.get_address() + done;
    bytes = std::min<unsigned>(payload.get_data_length() - done,
                               pci::kWordBytes - address % pci::kWordBytes);
    piece.prepare(payload.get_command(), address, payload.get_data_ptr() + done, bytes,
                  cause_of(payload));
    if (origin != nullptr && origin->bus_address)
      piece.set_bus_address(*origin->bus_address + done);
    if (payload.get_byte_enable_ptr() != nullptr) {
      for (unsigned byte = 0; byte < bytes; ++byte)
        enables[byte] = byte_enabled(payload, done + byte) ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED;
      piece.set_byte_enable_ptr(enables.data());
      piece.set_byte_enable_length(bytes);
    }
    std::string failure = access(piece, base);
    if (failure.empty()) continue;
    float_high(payload, done, payload.get_data_length() - done);
    if (auto* transaction = payload.get_extension<pci::Transaction>())
      transaction->abort_info.reason = std::move(failure);
    return payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  }
}

}  // namespace rc1000::board
