#include "sw/cli/reproduce/core_timing.h"

#include <memory>
#include <vector>

#include "sw/cli/failure.h"

namespace rc1000::cli {
namespace {

constexpr std::size_t kBlocksTimed = 257;
constexpr std::uint64_t kMostCyclesWithoutAHandshake = 65536;

class BareCore {
 public:
  explicit BareCore(const rc1000_design& design)
      : design_(design), instance_(design.create(&kSilent), design.destroy) {
    if (!instance_) throw std::bad_alloc();
  }

  void clock(std::uint64_t edges) {
    const std::uint64_t given = design_.clock_datapath(instance_.get(), &ports, edges, 0);
    if (given == 0) stop(design_.error(instance_.get()));
    cycle += given;
  }
  void clock_to_a_handshake() {
    clock(kMostCyclesWithoutAHandshake);
    if ((ports.key_taken | ports.in_taken | ports.out_given) == 0) stop("it does not answer");
  }

  rc1000_datapath_ports ports{};
  std::uint64_t cycle = 0;

 private:
  static constexpr rc1000_environment kSilent{};

  [[noreturn]] void stop(const char* reason) const {
    throw Failure(Exit::kRunFailed, "the design {} cannot be timed: {}", design_.name, reason);
  }

  const rc1000_design& design_;
  std::unique_ptr<rc1000_instance, void (*)(rc1000_instance*)> instance_;
};

}  // namespace

CoreTiming time_core(const rc1000_design& design) {
  if (design.kind != RC1000_DESIGN_DATAPATH || (design.key_sizes >> RC1000_KEY_128 & 1U) == 0) {
    throw Failure(Exit::kBadInput, "the design {} is no datapath for 128-bit keys", design.name);
  }
  BareCore core(design);
  core.ports.reset = 1;
  core.clock(16);
  core.ports = {.key_valid = 1};
  core.clock_to_a_handshake();
  core.ports = {.counter_load = 1};
  core.clock(1);

  core.ports = {.in_valid = 1, .out_ready = 1};
  std::vector<std::uint64_t> taken;
  std::vector<std::uint64_t> given;
  while (given.size() < kBlocksTimed || taken.empty()) {
    core.clock_to_a_handshake();
    if (core.ports.in_taken != 0) taken.push_back(core.cycle);
    if (core.ports.out_given != 0) given.push_back(core.cycle);
  }
  return {static_cast<double>(given.back() - given.front()) / static_cast<double>(given.size() - 1),
          given.front() - taken.front()};
}

}  // namespace rc1000::cli
