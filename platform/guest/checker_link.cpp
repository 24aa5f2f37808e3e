#include "platform/guest/checker_link.h"

#include <algorithm>
#include <cstring>

#include "base/units.h"
#include "models/tlm/kernel_time.h"
#include "platform/machine/schedule.h"

namespace rc1000::platform {
namespace {

// Well below a jiffy, so that a preemption causes no timeout by itself.
constexpr Picoseconds kLongestTaskDelay = RC1000_MS;
constexpr Picoseconds kLongestSpin = 100 * RC1000_US;

rc1000_dma_direction direction_from_linux(std::uint32_t direction) {
  return direction == 1   ? RC1000_DMA_TO_DEVICE
         : direction == 2 ? RC1000_DMA_FROM_DEVICE
                          : RC1000_DMA_BIDIRECTIONAL;
}

std::string text_of(const rc1000_guest_page& page) {
  return {page.text, strnlen(page.text, sizeof page.text)};
}

}  // namespace

bool CheckerLink::handle(const GuestBus::Access& access) {
  if (access.config_slot != RC1000_GUEST_DOORBELL_SLOT || !access.value ||
      access.address != RC1000_GUEST_DOORBELL_OFFSET) {
    return false;
  }
  const std::span ram = parts_.transport.ram_from(*access.value << RC1000_GUEST_PAGE_SHIFT);
  auto* page = reinterpret_cast<rc1000_guest_page*>(ram.data());
  if (ram.size() < sizeof *page || page->magic != RC1000_GUEST_MAGIC) return false;
  page_ = page;
  const std::uint32_t event = page_->event;
  if (event == RC1000_GUEST_START) {
    page_->is_accepted = 1;
    page_->wants_calls = parts_.transport.has_simulated_time() && Schedule::instance().is_active();
  } else if (event == RC1000_GUEST_DESCRIBE_SITE) {
    describe_site();
  } else if (event == RC1000_GUEST_BEFORE_CALL || event == RC1000_GUEST_AFTER_CALL) {
    choose_delay();
  } else if (event == RC1000_GUEST_MODULE_UNLOADED) {
    parts_.memory.module_unloaded(text_of(*page_));
  } else {
    handle_memory_event();
  }
  return true;
}

const CheckerLink::Site* CheckerLink::current_site() const {
  const auto found = page_ != nullptr ? sites_.find(page_->site) : sites_.end();
  return found != sites_.end() ? &found->second : nullptr;
}

Cause CheckerLink::next_call() {
  const Site* site = current_site();
  Cause call = site != nullptr ? site->line : Cause{};
  call.call = ++calls_;
  if (site == nullptr) return call;
  call.is_in_handler = page_->is_in_handler != 0;
  if (!call.is_in_handler)
    call.thread = threads_.try_emplace(page_->task, threads_.size()).first->second;
  return call;
}

void CheckerLink::describe_site() {
  const auto symbol = KernelSymbol::find_in(text_of(*page_));
  sites_[page_->site] = symbol ? Site{parts_.lines.line_of(*symbol), symbol->module} : Site{};
  page_->is_accepted = sites_[page_->site].line.file != nullptr ? 1 : 0;
}

void CheckerLink::choose_delay() {
  const bool is_before = page_->event == RC1000_GUEST_BEFORE_CALL;
  const Cause call = next_call();
  Schedule& schedule = Schedule::instance();
  const Perturbation* chosen =
      schedule.at(is_before ? perturb::kBefore : perturb::kAfter, call, [this] {
        return threads_.size() > 1 || std::ranges::any_of(parts_.devices, [](const auto& entry) {
                 return entry.second->has_pending_work();
               });
      });
  page_->delay_ns = 0;
  if (chosen == nullptr) return;
  const bool sleeps = page_->can_sleep != 0;
  const Picoseconds delay = std::min(chosen->duration, sleeps ? kLongestTaskDelay : kLongestSpin);
  page_->delay_ns = delay / RC1000_NS;
  schedule.explain(
      *chosen, delay,
      fmt::format("{} was {} for {} {} the call at {}",
                  call.is_in_handler ? "the handler" : "a task", sleeps ? "preempted" : "delayed",
                  format_time(delay), is_before ? "before" : "after", site_of(call)));
}

Cause CheckerLink::record_call(const char* name, const GuestMemory::Range& range) {
  Cause call = next_call();
  if (call.file == nullptr) call.file = "the release of the managed resources";
  return parts_.calls.add(call, [&] {
    Record record{.name = name, .start = now(), .end = now()};
    record.address = range.address;
    record.bytes = range.bytes;
    if (call.line != 0) record.details.add("file", call.file).add("line", call.line);
    return record;
  });
}

GuestMemory::Path CheckerLink::path_for(const Cause& call) const {
  using enum GuestMemory::Path;
  if (page_->physical_address != page_->bus_address) return kGuestBounceBuffer;
  Schedule& schedule = Schedule::instance();
  const Perturbation* chosen = schedule.at(perturb::kCache, call);
  if (chosen != nullptr) {
    schedule.explain(*chosen, 0,
                     fmt::format("the mapping from {} was not cache-coherent, so the CPU and the "
                                 "device saw each other's data only at a sync",
                                 site_of(call)));
  }
  return chosen != nullptr || parts_.uses_bounce_buffers ? kSimulatedCopy : kDirect;
}

void CheckerLink::handle_memory_event() {
  const std::uint32_t event = page_->event;
  const auto device = parts_.devices.find(page_->slot);
  const Site* site = current_site();
  GuestMemory::Range range{device != parts_.devices.end() ? device->second : nullptr,
                           page_->bus_address,
                           page_->bytes,
                           direction_from_linux(page_->direction),
                           event == RC1000_GUEST_ALLOCATE || event == RC1000_GUEST_FREE,
                           page_->pool,
                           page_->scatterlist,
                           {},
                           site != nullptr ? site->module : ""};
  if (const auto pool = pools_.find(range.pool); pool != pools_.end() && range.device == nullptr) {
    range.device = pool->second.device;
    range.bytes = pool->second.block_bytes;
  }
  if (range.device == nullptr) return;

  GuestMemory& memory = parts_.memory;
  const auto as_call = [&](const char* name) -> const GuestMemory::Range& {
    range.call = record_call(name, range);
    return range;
  };
  switch (event) {
    case RC1000_GUEST_ALLOCATE:
      return memory.add(as_call("dma_alloc"), GuestMemory::Path::kDirect);
    case RC1000_GUEST_FREE:
      return memory.remove(as_call("dma_free"), false);
    case RC1000_GUEST_MAP:
      as_call("dma_map");
      return memory.add(range, path_for(range.call));
    case RC1000_GUEST_UNMAP:
    case RC1000_GUEST_UNMAP_WITHOUT_SYNC:
      return memory.remove(as_call("dma_unmap"), event == RC1000_GUEST_UNMAP);
    case RC1000_GUEST_SYNC_FOR_CPU:
      return memory.sync(as_call("dma_sync_for_cpu"), true);
    case RC1000_GUEST_SYNC_FOR_DEVICE:
      return memory.sync(as_call("dma_sync_for_device"), false);
    case RC1000_GUEST_CREATE_POOL:
      pools_[range.pool] = {range.device, range.bytes};
      return;
    case RC1000_GUEST_DESTROY_POOL:
      pools_.erase(range.pool);
      return memory.pool_destroyed(range.pool);
    case RC1000_GUEST_UNBOUND:
      return memory.driver_unbound(*range.device);
    default:
      throw run_failed("the guest's checker module has sent the unknown event {}", event);
  }
}

}  // namespace rc1000::platform
