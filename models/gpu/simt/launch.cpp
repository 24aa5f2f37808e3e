#include "models/gpu/simt/launch.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "base/error.h"
#include "base/ratio.h"

namespace rc1000::simt {
namespace {

template <typename... Args>
Error bad_launch(fmt::format_string<Args...> format, Args&&... args) {
  return Error(RC1000_E_ARGUMENT, format, std::forward<Args>(args)...);
}

void check_sizes(const Kernel& kernel, const Launch& launch) {
  if (launch.arguments.size() != kernel.parameters.size()) {
    throw bad_launch("kernel {} has {} arguments, not {}", kernel.name, kernel.parameters.size(),
                     launch.arguments.size());
  }
  if (launch.dimensions < 1 || launch.dimensions > 3)
    throw bad_launch("a grid has 1 to 3 dimensions");
  for (unsigned axis = 0; axis < 3; ++axis) {
    const std::uint64_t items = std::uint64_t{launch.groups[axis]} * launch.group_size[axis];
    if (items == 0 || items + launch.offset[axis] > UINT32_MAX)
      throw bad_launch("a grid has from 1 to {} work-items in each dimension", UINT32_MAX);
  }
  if (std::ranges::max(launch.group_size) > kMaxGroupSize || launch.group_items() > kMaxGroupSize)
    throw bad_launch("a work-group has at most {} work-items", kMaxGroupSize);
  if (__uint128_t{launch.groups[0]} * launch.groups[1] * launch.groups[2] > UINT32_MAX)
    throw bad_launch("a grid has at most {} work-groups", UINT32_MAX);
  if (kernel.required_group_size != Size{} && kernel.required_group_size != launch.group_size) {
    const auto [x, y, z] = kernel.required_group_size;
    throw bad_launch("kernel {} requires work-groups of {} x {} x {}", kernel.name, x, y, z);
  }
}

std::size_t pages_of(const Region& region) {
  return divide_up(region.bytes, 1U << kPageBits);
}

}  // namespace

AddressSpace::AddressSpace(const Kernel& kernel, const Launch& launch,
                           std::span<std::uint8_t> memory)
    : regions_(1), pages_(kPages), shared_bytes_(kernel.shared_bytes) {
  check_sizes(kernel, launch);
  constants_.reserve(kernel.symbols.size());
  for (const Symbol& symbol : kernel.symbols) {
    const Address base = address_of_symbol(constants_.size());
    std::vector<std::uint8_t>& contents = constants_.emplace_back(symbol.initial);
    if (symbol.space == Space::kParameter) contents.resize(symbol.bytes);
    regions_.push_back(
        {base, symbol.bytes, symbol.space, 0, contents.data(), symbol.offset, symbol.name});
  }

  const std::size_t first_argument = regions_.size();
  std::vector<std::size_t> pointed_to;
  pointed_to.reserve(kernel.parameters.size());
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i)
    pointed_to.push_back(add_argument(kernel.parameters[i], i, launch.arguments[i], memory));
  spread_arguments(first_argument);
  for (std::size_t i = 0; i < kernel.parameters.size(); ++i) {
    const Parameter& parameter = kernel.parameters[i];
    const void* value = launch.arguments[i].value.data();
    if (parameter.points_to) value = &regions_[pointed_to[i]].base;
    if (parameter.bytes != 0)
      std::memcpy(&constants_.front()[parameter.offset], value, parameter.bytes);
  }

  std::size_t page = 0;
  for (std::size_t i = 0; i < regions_.size(); ++i) {
    regions_[i].index = i;
    const std::size_t end =
        (regions_[i].base >> kPageBits) + std::max<std::size_t>(pages_of(regions_[i]), 1);
    const std::size_t next =
        i + 1 < regions_.size() ? regions_[i + 1].base >> kPageBits : 2 * kPages;
    // The pages between two arguments are shared equally. Those before the first are all its own.
    const std::size_t limit = i < first_argument && next < kPages ? end : (end + next) / 2;
    for (; page < std::min(limit, kPages); ++page) pages_[page] = &regions_[i];
  }
}

std::size_t AddressSpace::add_argument(const Parameter& parameter, std::size_t number,
                                       const Launch::Argument& argument,
                                       std::span<std::uint8_t> memory) {
  const std::string name = parameter.note.name.empty() ? fmt::format("argument {}", number)
                                                       : fmt::format("`{}`", parameter.note.name);
  if (!parameter.points_to && argument.value.size() != parameter.bytes)
    throw bad_launch("{} has {} bytes, not {}", name, parameter.bytes, argument.value.size());
  if (!parameter.points_to || argument.bytes == 0) return 0;
  if (argument.bytes > UINT32_MAX) throw bad_launch("{} has more than 4 GiB", name);

  Region region{.bytes = static_cast<std::uint32_t>(argument.bytes), .name = name};
  if (parameter.points_to == Space::kShared) {
    region.space = Space::kShared;
    region.offset = next_shared_argument(shared_bytes_);
    if (region.offset + region.bytes > kMaxSharedBytes) {
      throw bad_launch("the launch needs {} bytes of local memory, and the limit is {}",
                       region.offset + region.bytes, kMaxSharedBytes);
    }
    shared_bytes_ = region.offset + region.bytes;
  } else {
    if (argument.address > memory.size() || argument.bytes > memory.size() - argument.address)
      throw bad_launch("{} reaches past the end of device memory", name);
    region.space = parameter.points_to == Space::kConstant ? Space::kConstant : Space::kGlobal;
    region.offset = argument.address;
    region.data = &memory[argument.address];
    for (std::size_t i = constants_.size() + 1; i < regions_.size(); ++i) {
      const Region& other = regions_[i];
      if (other.data == region.data && other.bytes == region.bytes && other.space == region.space)
        return i;
      has_aliases_ |= other.data != nullptr && other.offset < region.offset + region.bytes &&
                      region.offset < other.offset + other.bytes;
    }
  }
  regions_.push_back(std::move(region));
  return regions_.size() - 1;
}

void AddressSpace::spread_arguments(std::size_t first) {
  const std::span<Region> arguments = std::span(regions_).subspan(first);
  std::size_t needed = first + arguments.size() + 1;
  for (const Region& region : arguments) needed += pages_of(region);
  if (needed > kPages) throw bad_launch("the launch's buffers do not fit in 32-bit addresses");
  const std::size_t gap = 1 + (kPages - needed) / (arguments.size() + 1);
  std::size_t page = first;
  for (Region& region : arguments) {
    region.base = static_cast<Address>((page + gap) << kPageBits);
    page += gap + pages_of(region);
  }
}

}  // namespace rc1000::simt
