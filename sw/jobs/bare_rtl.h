// An instance of a design's Verilated RTL, clocked directly without the board, to count cycles.
#pragma once

#include <rc1000/design.h>

#include <cstdint>
#include <memory>

#include "base/error.h"

namespace rc1000::jobs {

class BareRtl {
 public:
  explicit BareRtl(const rc1000_design& design)
      : design_(design), instance_(design.create(&kNoCallbacks), design.destroy) {
    if (!instance_) throw std::bad_alloc();
  }

  // Both throw Error if the RTL has stopped, and otherwise return what the design ABI does.
  std::uint64_t clock(rc1000_datapath_ports& ports, std::uint64_t edges) const {
    return checked(design_.clock_datapath(instance_.get(), &ports, edges, 0));
  }
  std::uint64_t clock(rc1000_board_pins& pins, const rc1000_sram& sram, std::uint64_t from_ps,
                      std::uint64_t until_ps) const {
    return checked(design_.clock_board(instance_.get(), &pins, &sram, from_ps, until_ps, 0));
  }

  [[noreturn]] void fail(const char* reason) const {
    throw run_failed("the design {} cannot be timed: {}", design_.name, reason);
  }

 private:
  static constexpr rc1000_environment kNoCallbacks{};

  std::uint64_t checked(std::uint64_t result) const {
    if (const char* error = design_.error(instance_.get())) fail(error);
    return result;
  }

  const rc1000_design& design_;
  std::unique_ptr<rc1000_instance, void (*)(rc1000_instance*)> instance_;
};

}  // namespace rc1000::jobs
