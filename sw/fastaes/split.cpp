#include "sw/fastaes/split.h"

#include <algorithm>
#include <numeric>

#include "sw/fastaes/buffer.h"

namespace rc1000::fastaes {
namespace {

constexpr std::size_t kFirstRoundBytes = std::size_t{32} << 10;
constexpr std::size_t kLargestRoundBytes = std::size_t{16} << 20;
constexpr std::size_t kGrowth = 8;

// Returns a job for each device, which encrypts its part of the round in place. Every part except
// the last is a whole number of cipher blocks.
std::vector<Job> divide(std::span<std::uint8_t> round, std::uint64_t offset, const Job& whole,
                        std::span<Device* const> devices, std::span<const double> speeds) {
  const double all = std::accumulate(speeds.begin(), speeds.end(), 0.0);
  const auto blocks = static_cast<double>(blocks_in(round.size()));
  std::vector<Job> jobs;
  double assigned = 0;
  std::size_t start = 0;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    assigned += speeds[i];
    const std::size_t end =
        i + 1 == devices.size()
            ? round.size()
            : std::min(round.size(),
                       static_cast<std::size_t>(blocks * assigned / all) * RC1000_BLOCK_BYTES);
    const auto part = round.subspan(start, end - start);
    Job& job = jobs.emplace_back(
        Job{devices[i], whole.key, whole.iv, reader_of(part), writer_to(part.data())});
    advance_counter(job.iv.data(), (offset + start) / RC1000_BLOCK_BYTES);
    start = end;
  }
  return jobs;
}

void add_to(Result& sum, const Result& round, std::uint64_t offset) {
  if (sum.start == 0) sum.start = round.start;
  sum.bytes += round.bytes;
  sum.total += round.total;
  sum.end = round.end;
  sum.transfers.upload += round.transfers.upload;
  sum.transfers.download += round.transfers.download;
  sum.transfers.scatter += round.transfers.scatter;
  sum.transfers.gather += round.transfers.gather;
  sum.processing += round.processing;
  sum.nodes = round.nodes;
  sum.verification = round.verification;
  if (round.first_mismatch) sum.first_mismatch = offset + *round.first_mismatch;
}

Split run_in_rounds(rc1000_node* node, std::span<Device* const> devices, const Job& job) {
  const Buffer buffer = make_buffer(kLargestRoundBytes);
  Split split{.shares = std::vector<Result>(devices.size())};
  std::vector<double> speeds(devices.size(), 1.0);
  for (std::size_t room = kFirstRoundBytes;; room = std::min(room * kGrowth, kLargestRoundBytes)) {
    const std::span round(buffer.get(), job.read(split.bytes, {buffer.get(), room}));
    if (round.empty() && split.bytes != 0) break;
    const std::vector<Result> results = run(node, divide(round, split.bytes, job, devices, speeds));

    std::uint64_t offset = split.bytes;
    bool wrong = false;
    for (std::size_t i = 0; i < devices.size(); offset += results[i++].bytes) {
      const Result& result = results[i];
      add_to(split.shares[i], result, offset);
      split.total = std::max(split.total, result.end - split.shares[0].start);
      wrong = wrong || result.first_mismatch;
      if (result.bytes == 0) continue;
      speeds[i] = static_cast<double>(result.bytes) / static_cast<double>(result.total + 1);
    }
    split.bytes += round.size();
    if (wrong || round.empty()) break;
    job.write(round);
    if (round.size() < room) break;
  }
  return split;
}

}  // namespace

Split run_split(rc1000_node* node, std::span<Device* const> devices, const Job& job) {
  for (const Device* device : devices) {
    if (device->cipher() == RC1000_CIPHER_AES) continue;
    throw Error(RC1000_E_UNSUPPORTED,
                "the FPGA's design does not declare AES, so it cannot encrypt");
  }
  if (devices.size() > 1) return run_in_rounds(node, devices, job);
  Job whole = job;
  whole.device = devices.front();
  std::vector<Result> results = run(node, {&whole, 1});
  return {results.front().bytes, results.front().total, std::move(results)};
}

}  // namespace rc1000::fastaes
