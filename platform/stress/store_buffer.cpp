#include "platform/stress/store_buffer.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "base/units.h"

namespace rc1000::platform {
namespace {

// Only this much coherent memory is compared, the smallest allocations first.
constexpr std::size_t kMaxComparedBytes = 128 << 10;
constexpr std::size_t kStoreBytes = sizeof(std::uint32_t);
// Unless their thread waits for them, delayed stores arrive within this time.
constexpr Picoseconds kLongestWithoutBarrier = 50 * RC1000_US;
constexpr std::size_t kMaxOffsetsShown = 4;

// As in Linux, a register write, a lock, a wait and a wake-up all order earlier stores.
constexpr std::string_view kCallsThatDoNotOrder[] = {"rc1000_read", "rc1000_now", "rc1000_delay",
                                                     "rc1000_rmb"};

}  // namespace

StoreBuffer::StoreBuffer(const Nodes& nodes, const std::deque<MappingTable>& mappings,
                         Preemption& preemption)
    : mappings_(mappings), preemption_(preemption) {
  if (!schedule_.perturbs()) return;
  for (const auto& node : nodes)
    node->host.memory.on_access(std::bind_front(&StoreBuffer::patch, this));
}

void StoreBuffer::resuming(const Caller& caller) {
  if (!schedule_.awaits(perturb::kStores)) return;
  std::vector<const MappingTable::Entry*> coherent;
  for (const MappingTable::Entry& entry : mappings_[caller.node].live()) {
    if (entry.is_coherent) coherent.push_back(&entry);
  }
  std::ranges::stable_sort(coherent, {}, &MappingTable::Entry::bytes);
  running_ = &caller;
  copies_.resize(coherent.size());
  std::size_t room = kMaxComparedBytes;
  for (std::size_t i = 0; i < coherent.size(); ++i) {
    Copy& copy = copies_[i];
    copy.memory = static_cast<const std::uint8_t*>(coherent[i]->memory);
    copy.allocated = coherent[i]->made;
    copy.bytes.assign(copy.memory,
                      copy.memory + std::min(room, coherent[i]->bytes) / kStoreBytes * kStoreBytes);
    room -= copy.bytes.size();
  }
}

void StoreBuffer::stopped() {
  const Caller* caller = std::exchange(running_, nullptr);
  if (caller == nullptr) return;
  for (const Copy& copy : copies_) {
    if (std::ranges::equal(copy.bytes, std::span(copy.memory, copy.bytes.size()))) continue;
    for (std::size_t offset = 0; offset < copy.bytes.size(); offset += kStoreBytes) {
      Store store{copy.memory + offset, 0, offset, copy.allocated};
      std::memcpy(&store.before, &copy.bytes[offset], kStoreBytes);
      if (std::memcmp(&store.before, store.word, kStoreBytes) != 0)
        stores_[caller].push_back(store);
    }
  }
}

// A thread may be preempted between two reordered stores, which lasts much longer. The variant
// chooses whether that happens at this call, or at the next that follows further stores.
void StoreBuffer::before_call(const Call& call) {
  if (delayed_ && now() >= delayed_->end) delayed_.reset();
  if (const auto stores = stores_.extract(&call.caller)) {
    if (delayed_ && delayed_->owner == &call.caller && delayed_->chosen.variant % 4 == 1)
      drain(call);
    const Perturbation* chosen = schedule_.at(
        perturb::kStores, call.cause, [&] { return preemption_.is_concurrent(call.caller); });
    if (chosen != nullptr && chosen->variant == 0) {
      preemption_.preempt(*chosen, call);
    } else if (chosen != nullptr && !delayed_) {
      delay_some(stores.mapped(), *chosen, call);
      if (chosen->variant % 2 == 0) drain(call);
    }
  }
  if (delayed_ && std::ranges::count(kCallsThatDoNotOrder, name_of_call(call.caller.function)) == 0)
    drain(call);
}

void StoreBuffer::delay_some(const std::vector<Store>& stores, const Perturbation& chosen,
                             const Call& call) {
  const Picoseconds duration =
      chosen.may_end_early ? std::min(chosen.duration, kLongestWithoutBarrier) : chosen.duration;
  Delayed delayed{chosen, &call.caller, now(), now() + duration};
  std::vector<std::string> offsets;
  for (const Store& store : stores) {
    if (stores.size() > 1 && scramble(scramble(chosen.variant) + store.offset) % 2 == 0) continue;
    delayed.words[store.word] = store.before;
    if (offsets.size() < kMaxOffsetsShown) offsets.push_back(fmt::format("{:#x}", store.offset));
    if (delayed.words.size() == 1) delayed.which = site_of(store.allocated);
  }
  if (offsets.empty()) return;
  delayed.which = fmt::format(
      "{} that {} stored before {} (at {}{} of the memory from {})",
      stores.size() == 1 ? "the word"
                         : fmt::format("{} of the {} words", delayed.words.size(), stores.size()),
      thread_of(call.cause), title_of_call(call), fmt::join(offsets, ", "),
      delayed.words.size() > offsets.size() ? ", ..." : "", delayed.which);
  expired_.notify(to_sc_time(duration));
  explain(delayed_.emplace(std::move(delayed)));
}

// A barrier is cumulative: it also orders the stores of other threads that its thread can see.
void StoreBuffer::drain(const Call& call) {
  if (!delayed_) return;
  if (delayed_->owner != &call.caller) return delayed_->words.clear();
  const Perturbation chosen = delayed_->chosen;
  const Picoseconds left = delayed_->start + chosen.duration - now();
  delayed_->end = kForever;
  preemption_.pause(call.caller, left, chosen.may_end_early);
  if (!delayed_) return;
  delayed_->end = now();
  explain(*delayed_);
  delayed_.reset();
}

void StoreBuffer::explain(const Delayed& delayed) const {
  const Picoseconds duration = delayed.end - delayed.start;
  schedule_.explain(
      delayed.chosen, duration,
      fmt::format("{} reached the device {} late, with no barrier to order the stores",
                  delayed.which, format_time(duration)));
}

void StoreBuffer::patch(std::span<const std::uint8_t> memory, std::uint8_t* read) {
  if (!delayed_ || now() >= delayed_->end) return;
  auto& words = delayed_->words;
  const auto first = words.lower_bound(memory.data() - (kStoreBytes - 1));
  const auto last = words.lower_bound(memory.data() + memory.size());
  if (read == nullptr) words.erase(first, last);
  for (auto word = first; read != nullptr && word != last; ++word) {
    for (std::size_t byte = 0; byte < kStoreBytes; ++byte) {
      const auto index = static_cast<std::size_t>(word->first + byte - memory.data());
      if (index < memory.size()) read[index] = static_cast<std::uint8_t>(word->second >> 8 * byte);
    }
  }
}

}  // namespace rc1000::platform
