#include "sw/explore/netlist.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <set>
#include <span>

#include "base/error.h"
#include "base/table.h"

namespace rc1000::explore {
namespace {

using Netlist = nlohmann::json;

// A primitive's name begins with `prefix`. The first match is used.
struct Primitive {
  std::string_view prefix;
  unsigned luts;
  unsigned flip_flops;
  unsigned block_rams;
  // The name prefix of the inputs that have a combinational path to an output, or null if none has.
  const char* through;
};

constexpr const char* kEveryInput = "";
constexpr Primitive kPrimitives[] = {
    {"LUT", 1, 0, 0, kEveryInput},   {"INV", 1, 0, 0, kEveryInput},   {"MUX", 0, 0, 0, kEveryInput},
    {"XORCY", 0, 0, 0, kEveryInput}, {"CARRY", 0, 0, 0, kEveryInput}, {"FD", 0, 1, 0, nullptr},
    {"LD", 0, 1, 0, nullptr},        {"SRL", 1, 0, 0, "A"},           {"RAMB36", 0, 0, 2, nullptr},
    {"RAMB", 0, 0, 1, nullptr}};
// The black boxes of rtl/primitives use the same resources in every family.
constexpr Primitive kInstantiatedPrimitives[] = {{"rc1000_lut_ram_pair", 2, 0, 0, "address"},
                                                 {"rc1000_lut_ram", 1, 0, 0, "read_address"},
                                                 {"rc1000_shift_register", 1, 0, 0, "read_address"},
                                                 {"rc1000_lut", 1, 0, 0, kEveryInput},
                                                 {"rc1000_slice", 0, 0, 0, kEveryInput},
                                                 {"rc1000_block_ram", 0, 0, 1, nullptr}};
// A LUT stores 16 bits, or 64 in the 7-series. A dual-port RAM needs twice as many LUTs.
constexpr Primitive kSmallLutRams[] = {{"RAM16X1S", 1, 0, 0, "A"}, {"RAM16X1D", 2, 0, 0, "DPRA"},
                                       {"RAM32X1S", 2, 0, 0, "A"}, {"RAM32X1D", 4, 0, 0, "DPRA"},
                                       {"RAM64X1S", 4, 0, 0, "A"}, {"RAM64X1D", 8, 0, 0, "DPRA"},
                                       {"RAM128X1S", 8, 0, 0, "A"}};
constexpr Primitive kLargeLutRams[] = {
    {"RAM32M", 4, 0, 0, "ADDR"},   {"RAM64M", 4, 0, 0, "ADDR"},    {"RAM32X1S", 1, 0, 0, "A"},
    {"RAM32X1D", 2, 0, 0, "DPRA"}, {"RAM64X1S", 1, 0, 0, "A"},     {"RAM64X1D", 2, 0, 0, "DPRA"},
    {"RAM128X1S", 2, 0, 0, "A"},   {"RAM128X1D", 4, 0, 0, "DPRA"}, {"RAM256X1S", 4, 0, 0, "A"}};

// Yosys calls a module with parameters "$paramod$<hash>\name" or "$paramod\name\<parameters>".
std::string plain_name(const std::string& type) {
  const std::size_t start = type.find('\\') + 1;
  return type.substr(start, type.find('\\', start) - start);
}

// Nets, and the LUTs on each path from one to another.
class NetGraph {
 public:
  std::size_t add_net() {
    sources_.emplace_back();
    return sources_.size() - 1;
  }
  void join(std::size_t from, std::size_t to, unsigned luts) {
    sources_[to].emplace_back(from, luts);
  }

  // An edge back into the current path is a combinational loop, and adds no depth.
  std::uint64_t longest_path() const {
    std::vector<std::uint64_t> depth(sources_.size());
    std::vector<bool> is_entered(sources_.size());
    std::vector<std::size_t> path;
    for (std::size_t end = 0; end < sources_.size(); ++end) {
      if (!is_entered[end]) path.push_back(end);
      while (!path.empty()) {
        const std::size_t net = path.back();
        is_entered[net] = true;
        for (const auto& [source, luts] : sources_[net]) {
          depth[net] = std::max(depth[net], depth[source] + luts);
          if (is_entered[source]) continue;
          path.push_back(source);
          break;
        }
        if (path.back() == net) path.pop_back();
      }
    }
    return depth.empty() ? 0 : std::ranges::max(depth);
  }

 private:
  std::vector<std::vector<std::pair<std::size_t, unsigned>>> sources_;
};

// Counts the cells of one module, including those of its submodules.
class CellCount {
 public:
  CellCount(const Netlist& modules, std::span<const Primitive> lut_rams, const std::string& type)
      : modules_(modules), lut_rams_(lut_rams) {
    Nets nets;
    add_module(modules_.at(type), nets);
    part.lut_depth = graph_.longest_path();
  }

  Part part;

 private:
  using Nets = std::map<std::uint64_t, std::size_t>;  // Yosys's bit number -> net in graph_

  // Yosys writes a constant bit as a string. It gets a net that nothing drives.
  std::size_t net_of(const Netlist& bit, Nets& nets) {
    if (!bit.is_number_unsigned()) return graph_.add_net();
    const auto [entry, is_new] = nets.try_emplace(bit.get<std::uint64_t>());
    if (is_new) entry->second = graph_.add_net();
    return entry->second;
  }

  void add_module(const Netlist& module, Nets& nets) {
    for (const Netlist& cell : module.at("cells")) {
      const std::string& type = cell.at("type").get_ref<const std::string&>();
      if (modules_.contains(type)) {
        add_instance(modules_.at(type), cell, nets);
      } else {
        add_primitive(primitive_for(plain_name(type)), cell, nets);
      }
    }
  }

  void add_instance(const Netlist& module, const Netlist& cell, Nets& outer) {
    Nets inner;
    for (const auto& [name, bits] : cell.at("connections").items()) {
      const Netlist& port = module.at("ports").at(name);
      for (std::size_t i = 0; i < bits.size(); ++i) {
        const std::size_t outside = net_of(bits[i], outer);
        const std::size_t inside = net_of(port.at("bits").at(i), inner);
        const bool is_input = port.at("direction") == "input";
        graph_.join(is_input ? outside : inside, is_input ? inside : outside, 0);
      }
    }
    if (!entered_.insert(&module).second) {
      throw run_failed("Yosys's netlist has a module that holds itself");
    }
    add_module(module, inner);
    entered_.erase(&module);
  }

  void add_primitive(const Primitive& primitive, const Netlist& cell, Nets& nets) {
    part.luts += primitive.luts;
    part.flip_flops += primitive.flip_flops;
    part.block_rams += primitive.block_rams;
    if (primitive.through == nullptr) return;
    const std::size_t middle = graph_.add_net();
    for (const auto& [name, bits] : cell.at("connections").items()) {
      const bool is_output = cell.at("port_directions").at(name) == "output";
      for (const Netlist& bit : bits) {
        if (is_output) {
          graph_.join(middle, net_of(bit, nets), std::min(primitive.luts, 1U));
        } else if (name.starts_with(primitive.through)) {
          graph_.join(net_of(bit, nets), middle, 0);
        }
      }
    }
  }

  Primitive primitive_for(std::string_view type) const {
    using Table = std::span<const Primitive>;
    for (const Table table : {Table(kPrimitives), Table(kInstantiatedPrimitives), lut_rams_}) {
      for (const Primitive& primitive : table) {
        if (type.starts_with(primitive.prefix)) return primitive;
      }
    }
    return {};
  }

  const Netlist& modules_;
  std::span<const Primitive> lut_rams_;
  std::set<const Netlist*> entered_;
  NetGraph graph_;
};

void add_parts_in(const Netlist& modules, std::span<const Primitive> lut_rams,
                  const std::string& outer, unsigned level, std::vector<Part>& parts) {
  std::map<std::string, std::uint64_t> copies;
  for (const Netlist& cell : modules.at(outer).at("cells")) {
    if (modules.contains(cell.at("type"))) ++copies[cell.at("type")];
  }
  for (const auto& [type, count] : copies) {
    Part& part = parts.emplace_back(CellCount(modules, lut_rams, type).part);
    part.module = plain_name(type);
    part.level = level;
    part.copies = count;
    add_parts_in(modules, lut_rams, type, level + 1, parts);
  }
}

}  // namespace

std::vector<Part> parts_of_netlist(const std::string& json, unsigned lut_inputs) {
  using Table = std::span<const Primitive>;
  std::vector<Part> parts;
  try {
    add_parts_in(Netlist::parse(json).at("modules"),
                 lut_inputs > 4 ? Table(kLargeLutRams) : Table(kSmallLutRams), "rc1000_fpga", 0,
                 parts);
  } catch (const Netlist::exception& error) {
    throw run_failed("Yosys's netlist cannot be read: {}", error.what());
  }
  return parts;
}

}  // namespace rc1000::explore
