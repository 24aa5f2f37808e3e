#include "models/gpu/simt/memory_instructions.h"

#include <fmt/core.h>

#include <functional>

#include "models/gpu/simt/group.h"

namespace rc1000::simt {
namespace {

constexpr std::int64_t kNearBytes =
    64 << 20;  // further away, the nearest region may not be the intended one
constexpr std::size_t kMaxPendingStores = 1 << 17;

// The lanes of an access that fall in one region. The other lanes have valid offsets too.
struct Target {
  Row<std::uint32_t> offsets;
  const Region* region;  // null if the access is out of bounds, and is tolerated
  std::uint8_t* base;
  std::size_t lane_stride;  // 0 except in private memory
  Mask lanes;
  alignas(16) std::array<std::uint8_t, 16> discarded;

  std::uint8_t* place(unsigned lane) const { return base + lane * lane_stride + offsets[lane]; }
};

bool is_permitted(Role role, Space instruction, Space region) {
  const bool is_read_only = region == Space::kConstant || region == Space::kParameter;
  if (is_read_only && role != Role::kLoad) return false;
  if (instruction == region || instruction == Space::kGeneric) return true;
  const auto is_buffer = [](Space space) {
    return space == Space::kGlobal || space == Space::kConstant;
  };
  return instruction != Space::kShared && region != Space::kShared &&
         is_buffer(instruction) == is_buffer(region);
}

const char* verb_of(Role role) {
  return role == Role::kLoad ? "reads" : role == Role::kStore ? "writes" : "atomically updates";
}

std::string describe_bad_access(Role role, const Step& step, const Region& region,
                                Address address) {
  const std::string access =
      fmt::format("{} {} byte{}", verb_of(role), step.bytes, step.bytes == 1 ? "" : "s");
  const auto offset = std::int64_t{address} - region.base;
  if (region.index == 0 && offset < kNearBytes)
    return fmt::format("{} at offset {} of a null pointer", access, offset);
  if (!is_permitted(Role::kLoad, step.space, region.space) || offset < -kNearBytes ||
      offset > region.bytes + kNearBytes)
    return fmt::format("{} at the address {:#x}, which is far outside its buffer or array", access,
                       address);
  std::string cause = fmt::format("which has {} bytes", region.bytes);
  if (offset >= 0 && offset + step.bytes <= region.bytes)
    cause = offset % step.bytes != 0 ? "which is misaligned" : "which is constant";
  return fmt::format("{} at offset {} of {}, {}", access, offset, region.name, cause);
}

// Keeps the lanes that are valid in the first lane's region, or reports the first lane.
[[gnu::noinline]] void keep_valid_lanes(Role role, const Step& step, Warp& warp, Target& target) {
  const Region& region = *target.region;
  const unsigned first = std::countr_zero(target.lanes);
  const auto is_valid = [&](std::uint64_t offset) {
    return offset + step.bytes <= region.bytes && offset % step.bytes == 0;
  };
  if (is_permitted(role, step.space, region.space) && is_valid(target.offsets[first])) {
    for (unsigned lane = 0; lane < kLanes; ++lane) {
      if (is_valid(target.offsets[lane])) continue;
      target.lanes &= ~kLaneBits[lane];
      target.offsets[lane] = target.offsets[first];
    }
    return;
  }
  warp.group->report(Rule::kKernelOutOfBounds, step.location, [&] {
    return fmt::format(
        "{} {}", warp.group->name_of(warp.number * kLanes + first),
        describe_bad_access(role, step, region, region.base + target.offsets[first]));
  });
  target = {.base = target.discarded.data(), .lanes = kLaneBits[first]};
}

void note_global_access(Role role, const Step& step, const Target& target, Effects& effects) {
  std::uint32_t lowest = UINT32_MAX;
  std::uint32_t highest = 0;
  for (const std::uint32_t offset : target.offsets) {
    lowest = std::min(lowest, offset);
    highest = std::max(highest, offset);
  }
  const Extent extent{lowest, highest + step.bytes};
  Effects::Footprint& footprint = effects.footprints[target.region->index];
  // A speculative load cannot see the stores that are pending.
  if (effects.is_speculative && role != Role::kStore && extent.overlaps(footprint.written))
    throw Halt{};
  if (role != Role::kStore) footprint.read.include(extent);
  if (role != Role::kLoad) footprint.written.include(extent);
}

void find_target(Role role, const Step& step, Warp& warp, Mask lanes, Target& target) {
  Group& group = *warp.group;
  const Row<Address>& addresses = warp.narrow[step.operands[0]];
  const Address first = addresses[std::countr_zero(lanes)];
  const Region& region = group.grid().space.region_near(first + step.offset);
  const Address shift = step.offset - region.base;
  std::uint32_t highest = 0;
  std::uint32_t all_bits = 0;
  for (unsigned lane = 0; lane < kLanes; ++lane) {
    const Address active = (lanes & kLaneBits[lane]) != 0 ? ~Address{0} : 0;
    const std::uint32_t offset = ((addresses[lane] & active) | (first & ~active)) + shift;
    target.offsets[lane] = offset;
    highest = std::max(highest, offset);
    all_bits |= offset;
  }
  target.region = &region;
  target.lanes = lanes;
  target.base = group.start_of(region, warp);
  target.lane_stride = region.space == Space::kPrivate ? group.grid().kernel.private_bytes : 0;
  if (std::uint64_t{highest} + step.bytes > region.bytes || (all_bits & (step.bytes - 1)) != 0 ||
      !is_permitted(role, step.space, region.space)) [[unlikely]] {
    keep_valid_lanes(role, step, warp, target);
  }
  if (target.region != nullptr && region.space == Space::kGlobal)
    note_global_access(role, step, target, group.effects());
}

bool needs_race_check(const Target& target, const Warp& warp) {
  return warp.group->races().is_active() && target.region != nullptr &&
         target.region->space == Space::kShared;
}

[[gnu::noinline]] void check_races(Role role, const Step& step, Warp& warp, const Target& target,
                                   Mask lanes, unsigned element) {
  Group& group = *warp.group;
  const unsigned bytes = step.bytes / step.elements;
  for_each_lane(lanes, [&](unsigned lane) {
    const auto item = static_cast<std::uint16_t>(warp.number * kLanes + lane);
    const std::uint32_t offset = target.offsets[lane] + element * bytes;
    const auto earlier =
        group.races().check({&step, item, role}, target.region->offset + offset, bytes);
    if (!earlier) return;
    group.report(Rule::kKernelRace, step.location, [&] {
      return fmt::format(
          "{} {} offset {} of {}, which {} of another warp {} at {} with no barrier in between",
          group.name_of(item), verb_of(role), offset, target.region->name,
          group.name_of(earlier->item), verb_of(earlier->role),
          group.grid().kernel.site_of(earlier->step->location));
    });
  });
}

template <typename T>
T value_at(const std::uint8_t* place) {
  T value;
  std::memcpy(&value, place, sizeof value);
  return value;
}

template <typename T>
void load(const Step& step, Warp& warp) {
  Target target;
  for (Mask rest = warp.mask; rest != 0; rest &= ~target.lanes) {
    find_target(Role::kLoad, step, warp, rest, target);
    for (unsigned element = 0; element < step.elements; ++element) {
      if (needs_race_check(target, warp) && (step.unused_elements >> element & 1) == 0)
        check_races(Role::kLoad, step, warp, target, target.lanes, element);
      const std::uint8_t* base = target.base + element * sizeof(T);
      LaneOf<T>* results = warp.row<T>(step.results[element]).data();
      if (target.lanes == kAllLanes && target.lane_stride == 0) {
        RC1000_INDEPENDENT_LANES
        for (unsigned lane = 0; lane < kLanes; ++lane)
          results[lane] = to_lane(value_at<T>(base + target.offsets[lane]));
      } else {
        for_each_lane(target.lanes, [&](unsigned lane) {
          results[lane] = to_lane(value_at<T>(target.place(lane) + element * sizeof(T)));
        });
      }
    }
  }
}

template <typename T>
void defer_store(const Target& target, unsigned element, const Row<LaneOf<T>>& values,
                 Effects& effects) {
  constexpr unsigned kPart = std::min<unsigned>(sizeof(T), 4);
  for (unsigned byte = 0; byte < sizeof(T); byte += kPart) {
    if (effects.pending.size() == kMaxPendingStores) throw Halt{};
    Effects::Store& store = effects.pending.emplace_back(Effects::Store{
        target.offsets, {}, target.base + element * sizeof(T) + byte, target.lanes, kPart});
    for (unsigned lane = 0; lane < kLanes; ++lane) store.values[lane] = values[lane] >> 8 * byte;
  }
}

template <typename T>
void store(const Step& step, Warp& warp) {
  Effects& effects = warp.group->effects();
  Target target;
  for (Mask rest = warp.mask; rest != 0; rest &= ~target.lanes) {
    find_target(Role::kStore, step, warp, rest, target);

    const bool is_checked = needs_race_check(target, warp);
    for (unsigned element = 0; element < step.elements; ++element) {
      const Row<LaneOf<T>>& values = warp.row<T>(step.operands[1 + element]);
      if (effects.is_speculative && target.region->space == Space::kGlobal) {
        defer_store<T>(target, element, values, effects);
        continue;
      }
      Mask changed = 0;  // a store of the value that is already there cannot cause a race
      for_each_lane(target.lanes, [&](unsigned lane) {
        std::uint8_t* place = target.place(lane) + element * sizeof(T);
        const auto value = static_cast<T>(values[lane]);
        if (is_checked && value_at<T>(place) != value) changed |= kLaneBits[lane];
        std::memcpy(place, &value, sizeof value);
      });
      if (is_checked) check_races(Role::kStore, step, warp, target, changed, element);
    }
  }
}

// `Update` takes the old value and the instruction's one or two operands.
template <typename T, typename Update>
void update_atomically(const Step& step, Warp& warp) {
  warp.failed_locks += step.can_lock ? 1 : 0;
  Target target;
  for (Mask rest = warp.mask; rest != 0; rest &= ~target.lanes) {
    find_target(Role::kAtomic, step, warp, rest, target);
    if (needs_race_check(target, warp))
      check_races(Role::kAtomic, step, warp, target, target.lanes, 0);
    for_each_lane(target.lanes, [&](unsigned lane) {
      const auto operand = [&](unsigned index) {
        return from_lane<T>(warp.row<T>(step.operands[index])[lane]);
      };
      const T old = value_at<T>(target.place(lane));
      T updated;
      if constexpr (std::is_invocable_v<Update, T, T>) {
        updated = Update{}(old, operand(1));
      } else {
        updated = Update{}(old, operand(1), operand(2));
      }
      if (updated != old) warp.failed_locks = 0;
      std::memcpy(target.place(lane), &updated, sizeof updated);
      warp.row<T>(step.results[0])[lane] = to_lane(old);
    });
  }
}

template <typename T, typename Update>
Handler atomic(Update /*stateless*/) {
  return update_atomically<T, Update>;
}

template <typename T>
Handler find_atomic(std::string_view name, bool is_signed) {
  using Signed = std::make_signed_t<T>;
  const auto least = [](auto a, auto b) { return std::min(a, b); };
  const auto greatest = [](auto a, auto b) { return std::max(a, b); };
  if (name == "add") return atomic<T>(std::plus{});
  if (name == "and") return atomic<T>(std::bit_and{});
  if (name == "or") return atomic<T>(std::bit_or{});
  if (name == "xor") return atomic<T>(std::bit_xor{});
  if (name == "min") return is_signed ? atomic<Signed>(least) : atomic<T>(least);
  if (name == "max") return is_signed ? atomic<Signed>(greatest) : atomic<T>(greatest);
  if (name == "exch") return atomic<T>([](T, T value) { return value; });
  if (name == "cas")
    return atomic<T>([](T old, T expected, T value) { return old == expected ? value : old; });
  return nullptr;
}

template <typename T>
Handler find_access(Role role, bool is_signed) {
  if (role == Role::kStore) return vectorised<store<T>>();
  if constexpr (sizeof(T) < 4) {
    if (is_signed) return vectorised<load<std::make_signed_t<T>>>();
  }
  return vectorised<load<T>>();
}

}  // namespace

Handler find_memory_instruction(Role role, std::string_view operation, std::string_view type) {
  const unsigned bytes = ptx::bytes_of_type(type);
  const bool is_signed = type.starts_with('s');
  if (role == Role::kAtomic) {
    if (type == "f32" && operation == "add") return atomic<float>(std::plus{});
    if (type.starts_with('f') || bytes < 4) return nullptr;
    return bytes == 4 ? find_atomic<std::uint32_t>(operation, is_signed)
                      : find_atomic<std::uint64_t>(operation, is_signed);
  }
  if (!operation.empty()) return nullptr;
  if (bytes == 1) return find_access<std::uint8_t>(role, is_signed);
  if (bytes == 2) return find_access<std::uint16_t>(role, is_signed);
  if (bytes == 4) return find_access<std::uint32_t>(role, is_signed);
  return bytes == 8 ? find_access<std::uint64_t>(role, is_signed) : nullptr;
}

void commit(const Effects::Store& store) {
  for_each_lane(store.lanes, [&store](unsigned lane) {
    std::uint8_t* place = store.base + store.offsets[lane];
    if (store.bytes == 4) {  // a constant size makes this one instruction
      std::memcpy(place, &store.values[lane], 4);
    } else {
      std::memcpy(place, &store.values[lane], store.bytes);
    }
  });
}

}  // namespace rc1000::simt
