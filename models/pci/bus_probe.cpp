// Counters, trace records and waveform signals of the PCI bus.
#include "models/pci/bus_probe.h"

#include <algorithm>

namespace rc1000::pci {
namespace {

using Outcome = BusProbe::Tenure::Outcome;

enum class Phase { kIdle, kAddress, kWait, kData, kRetry, kMasterAbort, kTargetAbort };
constexpr const char* kPhases[] = {"idle",  "address",      "wait",        "data",
                                   "retry", "master abort", "target abort"};
constexpr const char* kMasters[] = {"none", "host", "card"};
constexpr const char* kCommands[] = {"none", "read", "write", "config read", "config write"};

Phase last_phase_of(Outcome outcome) {
  switch (outcome) {
    case Outcome::kData:
      return Phase::kData;
    case Outcome::kRetry:
      return Phase::kRetry;
    case Outcome::kMasterAbort:
      return Phase::kMasterAbort;
    default:
      return Phase::kTargetAbort;
  }
}

unsigned command_of(const tlm::tlm_generic_payload& payload, Space space) {
  return (space == Space::kConfig ? 3 : 1) + (payload.is_write() ? 1 : 0);
}

}  // namespace

BusProbe::BusProbe(Recorder& recorder, const std::string& path, const Clock& clock)
    : recorder_(recorder),
      path_(path),
      clock_(clock),
      lag_(recorder.waveform() != nullptr ? &recorder.waveform()->add_lag() : nullptr),
      bursts_(recorder.track(path, "burst")),
      busy_(recorder.counter(path, "busy", "ps")),
      data_(recorder.counter(path, "data", "ps")),
      target_wait_(recorder.counter(path, "target_wait", "ps")),
      arbitration_wait_(recorder.counter(path, "arbitration_wait", "ps")),
      to_device_(recorder.counter(path, "to_device", "bytes")),
      to_host_(recorder.counter(path, "to_host", "bytes")),
      clock_pin_(recorder.signal(path + ".clock")),
      master_(recorder.signal(path + ".master", {"pci_master", kMasters})),
      command_(recorder.signal(path + ".command", {"pci_command", kCommands})),
      phase_(recorder.signal(path + ".phase", {"pci_phase", kPhases})),
      address_(recorder.signal(path + ".address", 32)),
      word_(recorder.signal(path + ".data", 32)),
      pending_signals_(recorder.waveform(),
                       [this](const BufferedTenure& buffered) { write_signals(buffered); }) {}

void BusProbe::add_master(const std::string& name, bool is_host) {
  masters_.push_back({name, is_host, recorder_.signal(path_ + "." + name + "_request"),
                      recorder_.signal(path_ + "." + name + "_grant")});
  masters_.front().grant.set(0, true);
  constexpr std::size_t kHostAndTwoDevices = 3;
  if (masters_.size() == kHostAndTwoDevices) {
    between_devices_ = recorder_.counter(path_, "between_devices", "bytes");
  }
}

Picoseconds BusProbe::time_for(Edge clocks, Edge& so_far) const {
  so_far += clocks;
  return clock_.time_of(so_far) - clock_.time_of(so_far - clocks);
}

void BusProbe::requested(unsigned master, Edge request) {
  masters_[master].requested = request;
  masters_[master].request.set(driven_for(request), true);
}

void BusProbe::granted(unsigned master, Edge start) {
  const Edge request = masters_[master].requested;
  arbitration_wait_.add_time(driven_for(request), driven_for(start));
  if (lag_ != nullptr) lag_->reached = driven_for(start);
  if (master == granted_) return;
  const Picoseconds moves = driven_for(std::min(start, std::max(request + 1, start - 1)));
  masters_[std::exchange(granted_, master)].grant.set(moves, false);
  masters_[master].grant.set(moves, true);
}

Picoseconds BusProbe::ended(unsigned master, const tlm::tlm_generic_payload& payload,
                            const Transaction& transaction, unsigned offset, const Tenure& tenure) {
  const Master& owner = masters_[master];
  const Picoseconds start = driven_for(tenure.start);
  const Picoseconds end = clock_.time_of(tenure.last);
  owner.request.set(end, false);
  if (lag_ != nullptr) lag_->reached = kForever;
  if (tenure.outcome == Outcome::kWithdrawn) return 0;

  // The idle clocks after a burst count as busy, unless another master uses them.
  const Edge idle_clocks = std::max(1U, transaction.pacing.idle_clocks);
  const Edge shared = counted_until_ > tenure.start ? counted_until_ - tenure.start : 0;
  const Picoseconds busy =
      time_for(tenure.clocks + tenure.bursts * idle_clocks - shared, busy_clocks_);
  counted_until_ = tenure.last + idle_clocks + 1;
  busy_.spread(start, clock_.time_of(tenure.last + idle_clocks), busy);
  data_.spread(start, end, time_for(tenure.words, data_clocks_));
  target_wait_.spread(start, end,
                      time_for(tenure.clocks - tenure.bursts - tenure.words, wait_clocks_));
  const Counter& with_host = payload.is_write() == owner.is_host ? to_device_ : to_host_;
  (tenure.is_peer_to_peer ? between_devices_ : with_host).spread(start, end, tenure.bytes);

  bursts_.add_detail(cause_of(payload), start, end, [&] {
    Record record{owner.name, kCommands[command_of(payload, transaction.space)]};
    if (transaction.space == Space::kMemory) record.address = payload.get_address() + offset;
    record.bytes = tenure.bytes;
    record.details.add("clocks", tenure.clocks);
    if (tenure.outcome != Outcome::kData) {
      record.details.add("ended", kPhases[static_cast<int>(last_phase_of(tenure.outcome))]);
    }
    return record;
  });
  const Picoseconds shown_until = clock_.time_of(tenure.last + idle_clocks + 1);
  if ((tenure.bursts == 1 || transaction.merged) && recorder_.shows(start, shown_until)) {
    const std::uint8_t* data = payload.get_data_ptr() + offset;
    pending_signals_.add(shown_until, [&] {
      return BufferedTenure{tenure,
                            idle_clocks,
                            master,
                            command_of(payload, transaction.space),
                            payload.get_address() + offset,
                            {data, data + tenure.bytes},
                            transaction.merged};
    });
  }
  return busy;
}

void BusProbe::write_signals(const BufferedTenure& buffered) const {
  if (!buffered.merged) return write_burst(buffered, buffered.tenure, 0);
  const Signal& request = masters_[buffered.master].request;
  buffered.merged->for_each([&](const Burst& burst, unsigned offset) {
    Tenure one = buffered.tenure;
    one.start = burst.start;
    one.last = burst.last;
    one.bytes = burst.bytes;
    one.words = burst.words;
    write_burst(buffered, one, offset);
    if (burst.last == buffered.tenure.last) return;
    request.set(clock_.time_of(burst.last), false);
    request.set(driven_for(ready_after(burst, buffered.merged->pacing, clock_)), true);
  });
}

void BusProbe::write_burst(const BufferedTenure& buffered, const Tenure& tenure,
                           unsigned offset) const {
  for (Edge edge = tenure.start - 1; edge <= tenure.last + buffered.idle_clocks; ++edge) {
    clock_pin_.set(clock_.time_of(edge), true);
    clock_pin_.set(clock_.halfway_to(edge + 1), false);
  }

  const Picoseconds start = driven_for(tenure.start);
  const Picoseconds end = clock_.time_of(tenure.last);
  const std::uint64_t address = buffered.address + offset;
  master_.set(start, masters_[buffered.master].is_host ? 1 : 2);
  command_.set(start, buffered.command);
  address_.set(start, address);
  phase_.set(start, Phase::kAddress);
  phase_.set(clock_.time_of(tenure.start), Phase::kWait);

  unsigned done = 0;
  for (unsigned word = 0; word < tenure.words; ++word) {
    const Edge edge = tenure.last - Edge{tenure.words - 1 - word} * tenure.clocks_per_word;
    const unsigned lane = (address + done) % kWordBytes;
    std::uint32_t value = 0;
    for (unsigned byte = lane; byte < kWordBytes && done < tenure.bytes; ++byte) {
      value |= std::uint32_t{buffered.data[offset + done++]} << (8 * byte);
    }
    word_.set(driven_for(edge), value);
    if (word == 0 || tenure.clocks_per_word > 1) phase_.set(driven_for(edge), Phase::kData);
    if (tenure.clocks_per_word > 1) phase_.set(clock_.time_of(edge), Phase::kWait);
  }
  phase_.set(driven_for(tenure.last), last_phase_of(tenure.outcome));
  for (const Signal* signal : {&master_, &command_, &phase_}) signal->set(end, 0);
}

}  // namespace rc1000::pci
