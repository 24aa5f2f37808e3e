#include "sw/fastaes/job.h"

#include <algorithm>
#include <cstring>
#include <exception>

#include "sw/fastaes/reference.h"

namespace rc1000::fastaes {
namespace {

// What the threads of one run() share.
struct Run {
  rc1000_node* node;
  rc1000_time start;
  std::exception_ptr failure;
};

struct Worker {
  Run* run;
  const Job* job;
  Result* result;
  rc1000_thread* thread = nullptr;
};

Device::Timers since(const Device::Timers& before, Device::Timers after) {
  after.busy -= before.busy;
  for (std::size_t lane = 0; lane < after.lanes.size(); ++lane)
    after.lanes[lane] -= before.lanes[lane];
  return after;
}

void count_up(std::vector<std::uint8_t>& key) {
  for (std::size_t i = key.size(); i-- > 0 && ++key[i] == 0;) continue;
}

void stream(const Run& run, const Job& job, Result& result) {
  Device& device = *job.device;
  const std::size_t chunk = device.chunk_bytes();
  // Not zeroed, so a short job touches only the memory that it needs.
  const auto buffer = std::make_unique_for_overwrite<std::uint8_t[]>(chunk);
  const auto expected = std::make_unique_for_overwrite<std::uint8_t[]>(chunk);
  Counter counter = job.iv;
  result.cipher = device.cipher();
  result.verification = device.verification();
  const bool checked = result.verification == Verification::kAgainstTheReference ||
                       result.verification == Verification::kOnlyTheTransfers;

  const std::uint64_t bytes_per_key =
      job.blocks_per_key != 0 ? job.blocks_per_key * AES_BLOCK_BYTES : UINT64_MAX;
  std::vector<std::uint8_t> key = job.key;
  ReferenceStream reference;
  const auto use_key = [&] {
    device.set_key(key);
    if (checked) reference = open_reference(result.cipher, key, counter);
  };

  result.start = rc1000_now(run.node);
  use_key();
  for (std::size_t room = 0, bytes = 0; bytes == room && !run.failure;) {
    room = std::min<std::uint64_t>(chunk, bytes_per_key - result.bytes % bytes_per_key);
    bytes = job.read(result.bytes, {buffer.get(), room});
    const std::span data(buffer.get(), bytes);
    if (data.empty()) break;
    if (result.bytes == result.keys * bytes_per_key) {
      count_up(key);
      use_key();
      ++result.keys;
    }
    if (checked) reference(data, expected.get());
    device.crypt(counter, data, result.transfers);
    result.bytes += bytes;
    if (checked && std::memcmp(data.data(), expected.get(), bytes) != 0) {
      const auto wrong = std::ranges::mismatch(data, std::span(expected.get(), bytes)).in1;
      result.first_mismatch = result.bytes - (data.end() - wrong);
      break;
    }
    job.write(data);
  }
  result.total = rc1000_now(run.node) - result.start;
}

void work(void* context) {
  const Worker& worker = *static_cast<Worker*>(context);
  Run& run = *worker.run;
  try {
    check(rc1000_delay(run.node, run.start - rc1000_now(run.node)));
    stream(run, *worker.job, *worker.result);
  } catch (...) {
    if (!run.failure) run.failure = std::current_exception();
  }
}

}  // namespace

Reader reader_of(std::span<const std::uint8_t> input) {
  return [input](std::uint64_t offset, std::span<std::uint8_t> buffer) {
    const std::size_t count = std::min(buffer.size(), input.size() - offset);
    std::ranges::copy(input.subspan(offset, count), buffer.begin());
    return count;
  };
}

Writer writer_to(std::uint8_t* output) {
  return [output](std::span<const std::uint8_t> data) mutable {
    output = std::ranges::copy(data, output).out;
  };
}

std::vector<Result> run(rc1000_node* node, std::span<const Job> jobs) {
  std::vector<Result> results(jobs.size());
  for (std::size_t i = 0; i < jobs.size(); ++i)
    results[i].processing = jobs[i].device->read_timers();

  // Each call takes time, so all wait for an instant that the last to start can still reach.
  std::uint64_t call_time = 0;
  check(rc1000_setting(node, "host.call_time", &call_time));
  Run run{node, rc1000_now(node) + (jobs.size() + 2) * call_time, nullptr};
  std::vector<Worker> workers;
  for (std::size_t i = 0; i < jobs.size(); ++i) workers.push_back({&run, &jobs[i], &results[i]});

  // Every thread that was started is joined, whatever fails, because they use this frame.
  const auto note = [&run](rc1000_status status) {
    if (status == RC1000_OK || run.failure) return;
    run.failure = std::make_exception_ptr(Error(status, rc1000_error()));
  };
  for (Worker& worker : workers) note(rc1000_thread_start(node, work, &worker, &worker.thread));
  for (Worker& worker : workers) note(rc1000_thread_join(worker.thread));
  if (run.failure) std::rethrow_exception(run.failure);

  for (std::size_t i = 0; i < jobs.size(); ++i) {
    results[i].processing = since(results[i].processing, jobs[i].device->read_timers());
  }
  return results;
}

}  // namespace rc1000::fastaes
