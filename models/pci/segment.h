// The base class of the PCI bus and the PCIe link. It keeps the list of attached functions and
// decodes addresses. Each derived class adds its timing model.
#pragma once

#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/multi_passthrough_target_socket.h>

#include <memory>
#include <optional>
#include <systemc>
#include <tlm>
#include <vector>

#include "models/pci/function.h"
#include "models/pci/transaction.h"

namespace rc1000::pci {

class Segment : public sc_core::sc_module {
 public:
  // The host bridge is the master of the CPU's accesses, and the target of every DMA that no
  // function claims. Attach exactly one host, before the end of elaboration.
  void attach_host(tlm::tlm_initiator_socket<>& cpu, tlm::tlm_target_socket<>& memory,
                   const TargetTiming& timing);

  // Binds all of a function's sockets, but not its interrupt line. Recordings call the master
  // `name`, or use the function's name if `name` is empty.
  void attach(Function& function, unsigned slot, const std::string& name = {});

 protected:
  struct Route {
    int target;
    std::uint64_t address;  // in the target's address space
    std::uint64_t room;     // bytes from there to the end of its window
    const TargetTiming* timing;
    const Function* master;  // null for the host
  };

  explicit Segment(const sc_core::sc_module_name& name);

  // Transfers the payload, starting at the time `asked`, which may be in the future. Blocks, and
  // returns the response. Sets `transaction.moved`.
  virtual tlm::tlm_response_status carry(unsigned master, tlm::tlm_generic_payload& payload,
                                         Transaction& transaction, Picoseconds asked) = 0;

  // Called for each master as it is attached.
  virtual void attached(const std::string& /*name*/, bool /*is_host*/) {}

  unsigned master_count() const { return static_cast<unsigned>(agents_.size()); }
  // Returns the PCI function of a master, or null for the host.
  const Function* function_of(unsigned master) const { return agents_[master].function; }

  bool is_peer_to_peer(const Route& route) const {
    return route.master != nullptr && route.target != memory_target_;
  }
  std::optional<Route> decode(unsigned master, Space space, std::uint64_t address) const;

  // The address phase: sends TLM_IGNORE_COMMAND for the time `at`, to find out whether the target
  // accepts `bytes` bytes.
  tlm::tlm_response_status claim(const Route& route, tlm::tlm_generic_payload& payload,
                                 unsigned offset, unsigned bytes, Picoseconds at);
  // The data phase: sends that part of the payload to the target, and waits for any delay that the
  // target adds.
  tlm::tlm_response_status deliver(const Route& route, tlm::tlm_generic_payload& payload,
                                   unsigned offset, unsigned bytes);

 private:
  struct Agent {
    const Function* function = nullptr;
    unsigned slot = 0;
    int config_target = 0;
    std::array<int, kBars> bar_targets{};
  };

  int add_target(tlm::tlm_target_socket<>& socket);
  void transport(int master, tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  unsigned debug(int master, tlm::tlm_generic_payload& payload);
  tlm::tlm_response_status forward(tlm::tlm_command command, const Route& route,
                                   tlm::tlm_generic_payload& payload, unsigned offset,
                                   unsigned bytes, sc_core::sc_time delay);

  tlm_utils::multi_passthrough_target_socket<Segment> masters_{"masters"};
  tlm_utils::multi_passthrough_initiator_socket<Segment> targets_{"targets"};
  std::vector<Agent> agents_;  // in the order of masters_
  std::vector<std::unique_ptr<Request>> spare_requests_;
  int target_count_ = 0;
  int memory_target_ = 0;
  TargetTiming memory_timing_;
};

}  // namespace rc1000::pci
