// Converts snapshots of a lane's state into changes of waveform signals.
#include "models/fpga/probes/lane_signals.h"

namespace rc1000::fpga {
namespace {

using Mover = LaneState::Mover;

enum MoverState { kIdle, kWaitsForFifo, kWaitsForBank, kMoves };
constexpr const char* kFetchStates[] = {"idle", "no room", "queued", "reading"};
constexpr const char* kWriteBackStates[] = {"idle", "no data", "queued", "writing"};
constexpr const char* kHolders[] = {"free", "fetch", "write-back"};
constexpr const char* kStalls[] = {"none", "starved", "blocked"};

// A value that is sampled at an edge changed at the previous edge.
Edge edge_before(Edge edge) {
  return edge == kNever || edge == 0 ? edge : edge - 1;
}

}  // namespace

LaneSignals::Fifo::Fifo(Recorder& recorder, const std::string& path)
    : level(recorder.signal(path + "_level", 7)),
      empty(recorder.signal(path + "_empty")),
      full(recorder.signal(path + "_full")) {
  empty.set(0, true);
}

LaneSignals::LaneSignals(Recorder& recorder, const std::string& path, const Clocks& clocks)
    : clocks_(clocks),
      running_(recorder.signal(path + ".running")),
      stall_(recorder.signal(path + ".stall", {"lane_stall", kStalls})),
      semaphore_(recorder.signal(path + ".semaphore", {"semaphore", kHolders})),
      fetch_(recorder.signal(path + ".fetch_mover", {"fetch_mover", kFetchStates})),
      write_back_(
          recorder.signal(path + ".write_back_mover", {"write_back_mover", kWriteBackStates})),
      fetched_(recorder.signal(path + ".blocks_fetched", 18)),
      written_(recorder.signal(path + ".blocks_written", 18)),
      to_core_(recorder, path + ".to_core"),
      from_core_(recorder, path + ".from_core"),
      states_(recorder.waveform(), [this](const State& state) { write_signals(state); }),
      stalls_(recorder.waveform(), [this](const Stall& stall) {
        stall_.set(stall.start, stall.blocked ? 2 : 1);
        stall_.set(stall.end, 0);
      }) {}

void LaneSignals::stalled(Picoseconds start, Picoseconds end, bool blocked) {
  stalls_.add(end, [&] { return Stall{start, end, blocked}; });
}

void LaneSignals::show(const LaneState& lane, Picoseconds time) {
  const auto state_of = [](const Channel& channel) {
    return FifoState{channel.level(), channel.readable_at(), channel.writable_at()};
  };
  states_.add(time, [&] {
    return State{time,
                 lane.holder(),
                 lane.fetched(),
                 lane.written(),
                 lane.fetched() == lane.blocks(),
                 lane.free_at(),
                 state_of(lane.to_core),
                 state_of(lane.from_core)};
  });
}

void LaneSignals::stopped(const LaneState& lane, Picoseconds time) {
  states_.flush();
  running_.set(time, false);
  fetched_.set(time, lane.fetched());
  written_.set(time, lane.written());
  // Changes may already have been written for later times. A reset cancels them, so overwrite them.
  for (const Picoseconds when : {time, std::max(time, written_until_)}) {
    for (const Signal* signal : {&semaphore_, &fetch_, &write_back_}) signal->set(when, 0);
    for (const Fifo* fifo : {&to_core_, &from_core_}) {
      fifo->level.set(when, 0);
      fifo->empty.set(when, true);
      fifo->full.set(when, false);
    }
  }
}

void LaneSignals::write_signals(const State& state) {
  const Picoseconds time = state.time;
  const auto& [memory, core, jitter] = clocks_;
  semaphore_.set(time, state.holder);
  fetched_.set(time, state.fetched);
  written_.set(time, state.written);

  const auto write_mover = [&](const Signal& signal, Mover mover, Edge possible) {
    if (state.holder == mover) return signal.set(time, kMoves);
    if (mover == Mover::kFetch && state.all_fetched) return signal.set(time, kIdle);
    write_transition(signal, time, kWaitsForFifo, kWaitsForBank, clocks_.memory,
                     possible < state.free_at ? possible : kNever);
  };
  write_mover(fetch_, Mover::kFetch, state.to_core.writable_at);
  write_mover(write_back_, Mover::kWriteBack, state.from_core.readable_at);

  // `empty` is shown as the reader sees it, and `full` as the writer sees it.
  const auto write_fifo = [&](const Fifo& fifo, const FifoState& now, const Clock& writer,
                              const Clock& reader) {
    fifo.level.set(time, now.level);
    write_transition(fifo.empty, time, 1, 0, reader, edge_before(now.readable_at));
    write_transition(fifo.full, time, 1, 0, writer, edge_before(now.writable_at));
  };
  write_fifo(to_core_, state.to_core, memory, core);
  write_fifo(from_core_, state.from_core, core, memory);
}

void LaneSignals::write_transition(const Signal& signal, Picoseconds time, unsigned before,
                                   unsigned after, const Clock& clock, Edge change) {
  const bool pending = change == kNever || change > clock.edge_by(time);
  signal.set(time, pending ? before : after);
  if (!pending || change == kNever) return;
  signal.set(clock.time_of(change), after);
  written_until_ = std::max(written_until_, clock.time_of(change));
}

}  // namespace rc1000::fpga
