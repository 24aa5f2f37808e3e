// Trace records and waveform signals of one DMA channel.
#include "models/board/dma_probe.h"

#include "models/tlm/kernel_time.h"

namespace rc1000::board {
namespace {

enum class State { kIdle, kStarted, kFetching, kUploading, kDownloading };
constexpr const char* kStates[] = {"idle", "started", "descriptor", "upload", "download"};

}  // namespace

DmaProbe::DmaProbe(Recorder& recorder, const std::string& path)
    : recorder_(recorder),
      path_(path),
      runs_(recorder.track(path, "dma")),
      descriptors_(recorder.track(path, "descriptor")),
      state_(recorder.signal(path + ".state", {"dma_state", kStates})),
      pci_address_(recorder.signal(path + ".pci_address", 32)),
      local_address_(recorder.signal(path + ".local_address", 32)),
      bytes_left_(recorder.signal(path + ".bytes_left", 23)),
      pending_signals_(recorder.waveform(),
                       [this](const MergedMove& move) { write_signals(move); }) {}

void DmaProbe::started(const Cause& cause, bool chained) {
  run_ = runs_.add(cause, [chained] {
    return Record{.name = chained ? "chain" : "block", .start = now(), .bytes = 0};
  });
  state_.set(now(), State::kStarted);
  recorder_.fire(trigger::kDmaStart, now());
}

void DmaProbe::fetching() {
  state_.set(now(), State::kFetching);
  if (std::exchange(in_descriptor_, true)) return;
  descriptor_ = descriptors_.add(run_, [] { return Record{.name = "descriptor", .start = now()}; });
  left_ = 0;
  pci_time_ = local_time_ = 0;
}

void DmaProbe::loaded(const Position& position, bool to_pci) {
  fetching();
  const State state = to_pci ? State::kDownloading : State::kUploading;
  state_.set(now(), state);
  moved(position);
  Record* descriptor = descriptors_.find(descriptor_);
  Record* run = runs_.find(run_);
  if (descriptor == nullptr || run == nullptr) return;
  run->action = descriptor->action = kStates[static_cast<int>(state)];
  descriptor->address = position.pci_address;
  descriptor->local_address = position.local_address;
  descriptor->bytes = position.bytes_left;
}

void DmaProbe::spent(Picoseconds on_pci, Picoseconds on_local_bus) {
  pci_time_ += on_pci;
  local_time_ += on_local_bus;
}

void DmaProbe::moved(const Position& position) {
  left_ = position.bytes_left;
  show(position, now());
}

void DmaProbe::merged(const Position& first, std::shared_ptr<const pci::MergedBursts> bursts) {
  pending_signals_.add(now(), [&] { return MergedMove{first, std::move(bursts)}; });
}

void DmaProbe::show(const Position& position, Picoseconds time) const {
  pci_address_.set(time, position.pci_address);
  local_address_.set(time, position.local_address);
  bytes_left_.set(time, position.bytes_left);
}

// moved() has shown the position after the last burst.
void DmaProbe::write_signals(const MergedMove& move) const {
  const Position& first = move.first;
  move.bursts->for_each([&](const pci::Burst& burst, unsigned offset) {
    const unsigned done = offset + burst.bytes;
    if (done == move.bursts->bytes) return;
    show({first.pci_address + done, first.local_address + done, first.bytes_left - done},
         move.bursts->clock.time_of(burst.last));
  });
}

void DmaProbe::descriptor_done() {
  if (!std::exchange(in_descriptor_, false)) return;
  Record* descriptor = descriptors_.find(descriptor_);
  Record* run = runs_.find(run_);
  if (descriptor == nullptr || run == nullptr) return;
  const std::uint64_t moved = earlier_by(descriptor->bytes.value_or(0), left_);
  descriptor->bytes = moved;
  run->bytes = run->bytes.value_or(0) + moved;
  descriptor->details.add("bus_ps", pci_time_).add("local_bus_ps", local_time_);
  if (left_ != 0) descriptor->details.add("bytes_not_moved", left_);
  descriptors_.end(descriptor_, now());
}

void DmaProbe::stopped(const char* why) {
  descriptor_done();
  state_.set(now(), State::kIdle);
  if (Record* run = runs_.find(run_); run != nullptr && why != nullptr)
    run->details.add("error", why);
  runs_.end(run_, now());
}

}  // namespace rc1000::board
