// A loaded design file (a shared library with the Verilated RTL), and a running instance of the
// design (include/rc1000/design.h).
#pragma once

#include <rc1000/design.h>

#include <filesystem>
#include <memory>

#include "base/error.h"

namespace rc1000::fpga {

// The design file stays loaded for as long as any copy of this pointer exists.
using Design = std::shared_ptr<const rc1000_design>;

// Throws an Error that names the file and what is wrong with it. The file is native code, and
// is trusted as such.
Design load_design(const std::filesystem::path& file);

// For a datapath, returns the board design that consists of the datapath inside the RTL shell
// (rtl/shell, the logic that connects a datapath to the FPGA's pins). Any other design is returned
// unchanged.
Design as_board_design(const Design& design);

// Returns the design, or a new copy of it if it has the user's C code. The static variables of that
// code then belong to one instance.
Design unshared(Design design);

// The environment of a second instance, which must behave like the first but have no effects.
inline rc1000_environment for_replica(const rc1000_environment& main) {
  return {.seed = main.seed,
          .is_replica = 1,
          .random_initial = main.random_initial,
          .plusargs = main.plusargs};
}

class Instance {
 public:
  explicit Instance(Design design, const rc1000_environment& environment = {})
      : design_(unshared(std::move(design))), handle_(design_->create(&environment)) {
    if (handle_ == nullptr) throw std::bad_alloc();
  }
  ~Instance() { design_->destroy(handle_); }
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;

  const rc1000_design& design() const { return *design_; }
  const char* error() const { return design_->error(handle_); }
  // A design file of release 0.1.0 cannot run its final blocks.
  void finish() {
    if (design_->finish != nullptr) design_->finish(handle_);
  }
  // The design must have copy_state.
  std::uint64_t copy_state_from(Instance& other) {
    return design_->copy_state(handle_, other.handle_);
  }
  void watch(const rc1000_signal_sink* sink) { design_->watch(handle_, sink); }
  std::uint64_t clock(rc1000_datapath_ports& ports, std::uint64_t edges, std::uint32_t flags = 0) {
    return design_->clock_datapath(handle_, &ports, edges, flags);
  }
  std::uint64_t clock(rc1000_board_pins& pins, const rc1000_sram& sram, std::uint64_t from_ps,
                      std::uint64_t until_ps, std::uint32_t flags = 0) {
    return design_->clock_board(handle_, &pins, &sram, from_ps, until_ps, flags);
  }

 private:
  Design design_;
  rc1000_instance* handle_;
};

}  // namespace rc1000::fpga
