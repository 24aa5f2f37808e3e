// One launch of a kernel: its sizes and arguments, and the addresses that its work-items see.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "models/gpu/simt/kernel.h"

namespace rc1000::simt {

using Size = std::array<std::uint32_t, 3>;

struct Launch {
  struct Argument {
    template <typename T>
    static Argument of(T number) {
      const auto bytes = std::bit_cast<std::array<std::uint8_t, sizeof number>>(number);
      return {.value = {bytes.begin(), bytes.end()}};
    }

    std::vector<std::uint8_t> value;  // unless the parameter is a pointer
    std::uint64_t address = 0;        // of a buffer, in device memory
    std::uint64_t bytes = 0;          // of a buffer or of shared memory; 0 for a null pointer

    bool operator==(const Argument&) const = default;
  };

  std::uint64_t group_count() const { return std::uint64_t{groups[0]} * groups[1] * groups[2]; }
  std::uint32_t group_items() const { return group_size[0] * group_size[1] * group_size[2]; }
  std::uint32_t group_warps() const { return (group_items() + kLanes - 1) / kLanes; }
  bool operator==(const Launch&) const = default;

  unsigned dimensions = 1;
  Size groups{1, 1, 1};
  Size group_size{1, 1, 1};
  Size offset{};
  std::vector<Argument> arguments;
};

// The offset in shared memory of an argument that follows `used` bytes.
constexpr std::uint64_t next_shared_argument(std::uint64_t used) {
  constexpr std::uint64_t kAlignment = 16;
  return (used + kAlignment - 1) / kAlignment * kAlignment;
}

// A buffer or a variable.
struct Region {
  Address base = 0;
  std::uint32_t bytes = 0;
  Space space = Space::kGeneric;
  std::uint32_t index = 0;
  std::uint8_t* data = nullptr;  // null in shared and private memory
  std::uint64_t offset = 0;      // in its memory
  std::string name;
};

// Each region has its own range of addresses, far from the others. So an access past the end of one
// is detected, where on the hardware it would reach its neighbour.
class AddressSpace {
 public:
  // Throws Error if the launch does not suit the kernel or the device. `memory` is device memory.
  AddressSpace(const Kernel& kernel, const Launch& launch, std::span<std::uint8_t> memory);
  AddressSpace(const AddressSpace&) = delete;
  AddressSpace& operator=(const AddressSpace&) = delete;

  // The region that holds the address, or else the nearest. The first region is empty, at address
  // 0.
  const Region& region_near(Address address) const { return *pages_[address >> kPageBits]; }
  std::span<const Region> regions() const { return regions_; }
  // The kernel's parameters, with each pointer's address.
  std::span<const std::uint8_t> parameters() const { return constants_.front(); }
  std::uint32_t shared_bytes() const { return shared_bytes_; }
  // Whether two regions share bytes of device memory.
  bool has_aliases() const { return has_aliases_; }

 private:
  static constexpr std::size_t kPages = std::size_t{1} << (8 * sizeof(Address) - kPageBits);

  // Returns the index of the argument's region.
  std::size_t add_argument(const Parameter& parameter, std::size_t number,
                           const Launch::Argument& argument, std::span<std::uint8_t> memory);
  void spread_arguments(std::size_t first);

  std::vector<Region> regions_;
  std::vector<std::vector<std::uint8_t>> constants_;  // the contents of each symbol
  std::vector<const Region*> pages_;
  std::uint32_t shared_bytes_ = 0;
  bool has_aliases_ = false;
};

}  // namespace rc1000::simt
