#include "models/fpga/buses/interfaces.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/error.h"

namespace rc1000::fpga {
namespace {

using nlohmann::json;

// In the order of the enumerators.
constexpr std::string_view kProtocolNames[] = {
    "axis", "axil", "axi", "wishbone", "wishbone-pipelined", "apb"};
constexpr std::string_view kRoleNames[] = {"",       "data",  "strb",  "keep",  "last", "addr",
                                           "len",    "size",  "burst", "id",    "resp", "write",
                                           "enable", "cycle", "rdata", "error", "retry"};

template <typename Enum>
Enum named(std::span<const std::string_view> names, const json& name) {
  const auto found = std::ranges::find(names, name.get<std::string>());
  return static_cast<Enum>(found != names.end() ? found - names.begin() : 0);
}

RegisterMap map_in(const json& given) {
  RegisterMap map;
  for (const json& one : given.at("registers")) {
    map.registers.push_back({one.at("name"), one.at("offset"), one.at("bytes"), one.at("reset")});
    for (const json& field : one.at("fields"))
      map.registers.back().fields.push_back({field.at(0), field.at(1), field.at(2)});
  }
  for (const json& one : given.at("memories"))
    map.memories.push_back({one.at("name"), one.at("offset"), one.at("bytes")});
  return map;
}

Interfaces::Bus bus_in(const json& given) {
  Interfaces::Bus bus{given.at("name"), named<Protocol>(kProtocolNames, given.at("protocol")),
                      given.at("is_master"), given.at("data_bytes"), given.at("address_shift")};
  for (const json& one : given.at("channels")) {
    bus.channels.push_back({one.at("name"), one.at("valid"), one.at("ready")});
    for (const json& field : one.at("fields")) {
      bus.channels.back().fields.push_back({named<Role>(kRoleNames, field.at("name")),
                                            field.at("name"), field.at("port"), field.at("low"),
                                            field.at("bits")});
    }
  }
  given.at("ports").get_to(bus.ports);
  bus.window_offset = given.value("window_offset", std::uint64_t{0});
  bus.window_bytes = given.value("window_bytes", std::uint64_t{0});
  if (given.contains("map")) bus.map = map_in(given.at("map"));
  return bus;
}

}  // namespace

bool Interfaces::Bus::can(bool write) const {
  if (protocol != Protocol::kAxi && protocol != Protocol::kAxiLite) return true;
  return std::ranges::count(channels, write ? "aw" : "ar", &Channel::name) > 0;
}

bool Interfaces::Bus::has_strobes() const {
  return std::ranges::any_of(channels, [](const Channel& channel) {
    return std::ranges::count(channel.fields, Role::kStrobes, &Field::role) > 0;
  });
}

Interfaces Interfaces::parse(const char* text) try {
  const json given = json::parse(text);
  Interfaces interfaces{given.at("instance")};
  for (const json& bus : given.at("buses")) interfaces.buses.push_back(bus_in(bus));
  for (const json& port : given.at("ports"))
    interfaces.ports.push_back({port.at("name"), port.at("offset"), port.at("bits")});
  given.at("other_ports").get_to(interfaces.other_ports);
  return interfaces;
} catch (const json::exception& error) {
  throw bad_input("the design's description of its buses is damaged: {}", error.what());
}

const Interfaces::Bus* Interfaces::slave_at(std::uint64_t offset) const {
  const auto found = std::ranges::find_if(
      buses, [offset](const Bus& bus) { return offset - bus.window_offset < bus.window_bytes; });
  return found != buses.end() ? &*found : nullptr;
}

}  // namespace rc1000::fpga
