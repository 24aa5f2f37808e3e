// An instance of a design with no board round it, for counting its cycles.
#pragma once

#include <rc1000/design.h>

#include <memory>

#include "sw/cli/failure.h"

namespace rc1000::cli {

class BareRtl {
 public:
  explicit BareRtl(const rc1000_design& design)
      : design_(design), instance_(design.create(&kSilent), design.destroy) {
    if (!instance_) throw std::bad_alloc();
  }

  // Both throw Failure if the RTL has stopped, and otherwise return what the design ABI does.
  std::uint64_t clock(rc1000_datapath_ports& ports, std::uint64_t edges) const {
    return checked(design_.clock_datapath(instance_.get(), &ports, edges, 0));
  }
  std::uint64_t clock(rc1000_board_pins& pins, const rc1000_sram& sram, std::uint64_t from_ps,
                      std::uint64_t until_ps) const {
    return checked(design_.clock_board(instance_.get(), &pins, &sram, from_ps, until_ps, 0));
  }

  [[noreturn]] void give_up(const char* reason) const {
    throw Failure(Exit::kRunFailed, "the design {} cannot be timed: {}", design_.name, reason);
  }

 private:
  static constexpr rc1000_environment kSilent{};

  std::uint64_t checked(std::uint64_t result) const {
    if (const char* error = design_.error(instance_.get())) give_up(error);
    return result;
  }

  const rc1000_design& design_;
  std::unique_ptr<rc1000_instance, void (*)(rc1000_instance*)> instance_;
};

}  // namespace rc1000::cli
