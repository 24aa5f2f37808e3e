#include "sw/jobs/stream_job.h"

#include <fmt/format.h>
#include <rc1000/board.h>

#include <algorithm>

#include "base/ratio.h"
#include "base/units.h"
#include "models/fpga/buses/interfaces.h"
#include "models/fpga/logic/design_rules.h"
#include "platform/machine/design_catalog.h"
#include "sw/jobs/output_check.h"

namespace rc1000::jobs {

struct Streams {
  fpga::Interfaces::Bus in;
  fpga::Interfaces::Bus out;
};

namespace {

using fastaes::check;
using Stream = fpga::Interfaces::Bus;

constexpr std::size_t kPieceBytes = 256 << 10;
constexpr std::uint64_t kWordBytes = 4;
// After its first frame, a design has this long to start another, and may send this much more.
constexpr std::uint64_t kQuietCycles = 65536;
constexpr std::uint64_t kMaxTrailingBytes = 4 << 20;

bool has(const Stream& stream, fpga::Role role) {
  return std::ranges::count(stream.channels[0].fields, role, &fpga::Interfaces::Field::role) > 0;
}

Streams streams_of(const rc1000_design& design) {
  std::vector<Stream> streams[2];
  for (Stream& bus : fpga::Interfaces::parse(design.interfaces).buses) {
    if (bus.protocol == fpga::Protocol::kAxiStream)
      streams[bus.is_master].push_back(std::move(bus));
  }
  if (streams[0].size() == 1 && streams[1].size() == 1) return {streams[0][0], streams[1][0]};
  throw bad_input(
      "the design {} has {} input and {} output streams, and this command needs one of each; drive "
      "it with rc1000.Board or <rc1000/board.h>",
      design.name, streams[0].size(), streams[1].size());
}

void check_length(const Stream& in, std::uint64_t bytes) {
  if (bytes % in.data_bytes == 0 || has(in, fpga::Role::kKeep) || has(in, fpga::Role::kStrobes))
    return;
  throw bad_input("{} has no TKEEP, so the input must be a multiple of {} bytes, not {}; pad it",
                  in.name, in.data_bytes, bytes);
}

// The limit is the resource that was busy for longest.
void find_limit(const platform::Settings& settings, const Streams& streams, fastaes::Result& result,
                JobReport::Stream& stream) {
  const Hertz core = settings.number("fpga.core_clock");
  const Hertz memory = settings.number("fpga.memory_clock");
  const std::uint64_t words = divide_up(std::max(result.bytes, stream.bytes_out), kWordBytes);
  const std::uint64_t beats = divide_up(result.bytes, streams.in.data_bytes);
  const auto time_of = [](std::uint64_t cycles, Hertz rate) {
    return scale_up(cycles, kSecond, rate);
  };
  const struct Candidate {
    const char* name;
    Picoseconds busy;
    std::string reason;
  } candidates[] = {
      {"design", time_of(stream.cycles, core),
       fmt::format("the design, which takes {:.3g} cycles of {} for each input beat",
                   static_cast<double>(stream.cycles) /
                       static_cast<double>(std::max<std::uint64_t>(beats, 1)),
                   platform::format_quantity(core, platform::Dimension::kFrequency))},
      {"banks", time_of(words * fpga::min_access_cycles(memory), memory),
       "the banks, which move 4 bytes in each access"},
      {"bridge", time_of(words, core), "the bridge, which moves 4 bytes in each core clock"},
      {"PCI bus", result.transfers.upload + result.transfers.download,
       "the PCI bus, which carries the input and the output in turn"}};
  result.processing.busy =
      std::ranges::max(std::span(candidates).first(3), {}, &Candidate::busy).busy;
  const Candidate& limit = *std::ranges::max_element(candidates, {}, &Candidate::busy);
  stream.limit = limit.name;
  stream.reason = limit.reason;
}

}  // namespace

class FrameSender::Transfer {
 public:
  Transfer(rc1000_node* node, Streams streams) : node_(node), streams_(std::move(streams)) {
    check(rc1000_board_open(node, 0, &board_));
  }
  ~Transfer() { rc1000_board_close(board_); }
  Transfer(const Transfer&) = delete;
  Transfer& operator=(const Transfer&) = delete;

  void load() {
    check(rc1000_board_load(board_, nullptr));
    receive(false);  // which reads the design's directory
  }

  const Streams& streams() const { return streams_; }

  void run(Input& input, const fastaes::Writer& write, const Observer::Progress& progress) {
    write(std::exchange(early_output_, {}));
    write_ = write;
    result.start = result.end = rc1000_now(node_);
    std::vector<std::uint8_t> piece(kPieceBytes);
    for (bool is_last = false; !is_last;) {
      const std::size_t bytes = input.read(result.bytes, piece);
      is_last = bytes < piece.size();
      result.bytes += bytes;
      if (is_last) check_length(streams_.in, result.bytes);
      check(rc1000_board_send(board_, nullptr, piece.data(), bytes, is_last));
      check(rc1000_board_drain(board_, is_last ? 0 : kPieceBytes / 2));
      while (receive(false)) continue;
      progress(result.bytes);
    }
    while (result.bytes > 0 && (stream.frames == 0 || !is_between_frames_)) receive(true);
    rc1000_board_times times{};
    check(rc1000_board_get_times(board_, &times));
    result.end = std::max(result.end, rc1000_now(node_) - times.quiet);
    if (result.bytes > 0 && has(streams_.out, fpga::Role::kLast)) receive_further_frames();
    check(rc1000_board_get_times(board_, &times));
    result.total = result.end - result.start;
    result.transfers.upload = times.upload;
    result.transfers.download = times.download;
    stream.cycles = times.stream_cycles;
  }

  fastaes::Result result{.cipher = RC1000_CIPHER_NONE,
                         .verification = fastaes::Verification::kNoCipher};
  JobReport::Stream stream;

 private:
  // Returns whether anything has arrived.
  bool receive(bool waits) {
    rc1000_frame frame{};
    check(rc1000_board_receive(board_, nullptr, waits ? kPieceBytes : SIZE_MAX, waits, &frame));
    if (frame.bytes == 0 && frame.is_complete == 0) return false;
    write_({frame.data, frame.bytes});
    stream.bytes_out += frame.bytes;
    is_between_frames_ = frame.is_complete != 0;
    stream.frames += is_between_frames_ ? 1 : 0;
    return true;
  }

  void receive_further_frames() {
    std::uint64_t core_hz = 0;
    check(rc1000_setting(node_, "fpga.core_clock", &core_hz));
    constexpr std::uint64_t kPolls = 64;
    const std::uint64_t limit = stream.bytes_out + stream.frames + kMaxTrailingBytes;
    for (std::uint64_t polls = 0; polls < kPolls; ++polls) {
      check(rc1000_delay(node_, kQuietCycles / kPolls * RC1000_S / core_hz));
      while (receive(!is_between_frames_)) {
        polls = 0;
        result.end = rc1000_now(node_);
        if (stream.bytes_out + stream.frames <= limit || !is_between_frames_) continue;
        throw run_failed("{} keeps sending frames after the end of the input", streams_.out.name);
      }
    }
  }

  rc1000_node* node_;
  Streams streams_;
  std::vector<std::uint8_t> early_output_;  // that the design sent before its input
  fastaes::Writer write_ = [this](std::span<const std::uint8_t> data) {
    early_output_.insert(early_output_.end(), data.begin(), data.end());
  };
  rc1000_board* board_ = nullptr;
  bool is_between_frames_ = true;
};

FrameSender::FrameSender(rc1000_node* node, platform::Settings settings)
    : settings_(std::move(settings)),
      transfer_(std::make_unique<Transfer>(node, streams_of(*design_in(settings_)))) {
  platform::settle_design(settings_);
  transfer_->load();
}

FrameSender::~FrameSender() = default;

std::pair<fastaes::Result, JobReport::Stream> FrameSender::send(
    Input& input, const fastaes::Writer& write, const Observer::Progress& progress) {
  transfer_->run(input, write, progress);
  find_limit(settings_, transfer_->streams(), transfer_->result, transfer_->stream);
  return {transfer_->result, transfer_->stream};
}

void check_frame_length(const platform::Settings& settings, std::uint64_t bytes) {
  check_length(streams_of(*design_in(settings)).in, bytes);
}

void check_stream_job(const MachineRequest& machine) {
  const auto design = design_in(machine.settings);
  streams_of(*design);
  if (machine.devices.size() > 1)
    throw bad_input(
        "only the FPGA can run the design {}; use `rc1000 run`, or give the GPU a --kernel",
        design->name);
  for (const char* key : {"pci.cards", "cluster.nodes"}) {
    if (machine.settings.number(key) > 1)
      throw bad_input("one frame cannot be shared among several cards; leave {} at 1", key);
  }
}

std::optional<JobReport> run_stream_job(const JobRequest& request, Input& input, Output* output,
                                        Observer& observer) {
  const MachineRequest& machine = request.machine;
  check_stream_job(machine);
  if (input.size()) check_frame_length(machine.settings, *input.size());
  MachineRun run(machine, input.size(), observer);
  std::optional<OutputCheck> comparison;
  if (request.expected != nullptr) comparison.emplace(*request.expected);
  const auto write = [&](std::span<const std::uint8_t> data) {
    if (output != nullptr) output->write(data);
    if (comparison) comparison->add(data);
  };
  fastaes::Result result;
  JobReport::Stream stream;
  const bool worked = run.execute([&](MachineRun::Devices /*none*/) {
    std::tie(result, stream) =
        FrameSender(run.node(), machine.settings)
            .send(input, write, observer.start_progress(input.size(), Observer::Unit::kBytes));
  });
  if (!worked) return std::nullopt;

  run.add_result(0, result);
  if (comparison) run.add_check(0, kExpectedFile, comparison->finish());
  JobReport report = run.finish();
  report.stream = std::move(stream);
  return report;
}

}  // namespace rc1000::jobs
