#include "sw/fastaes/job.h"

#include <algorithm>

#include "base/background_task.h"
#include "sw/fastaes/device_group.h"
#include "sw/fastaes/expectation.h"

namespace rc1000::fastaes {
namespace {

constexpr std::size_t kMaxBytesReadAhead = std::size_t{16} << 20;

struct Chunk {
  explicit Chunk(std::size_t max_bytes) : buffer(make_buffer(max_bytes)), expected(max_bytes) {}

  void read(const Job& job, std::uint64_t offset, std::size_t room) {
    data = {buffer.get(), job.read(offset, {buffer.get(), room})};
  }

  Buffer buffer;
  std::span<std::uint8_t> data;
  Expectation expected;
};

void count_up(std::vector<std::uint8_t>& key) {
  for (auto byte = key.rbegin(); byte != key.rend(); ++byte) {
    if (++*byte != 0) return;
  }
}

void stream(rc1000_node* node, const DeviceGroup& group, const Job& job, Result& result) {
  Device& device = *job.device;
  const std::size_t chunk_bytes = device.chunk_bytes();
  Chunk chunk(chunk_bytes);
  std::optional<Chunk> next;
  if (job.may_read_ahead && job.blocks_per_key == 0 && chunk_bytes <= kMaxBytesReadAhead)
    next.emplace(chunk_bytes);
  Counter counter = job.iv;
  result.cipher = device.cipher();
  result.nodes = device.nodes();
  result.verification = device.verification();
  const bool checked = result.verification == Verification::kAgainstTheReference ||
                       result.verification == Verification::kOnlyTheTransfers;

  const std::uint64_t bytes_per_key =
      job.blocks_per_key != 0 ? job.blocks_per_key * RC1000_BLOCK_BYTES : UINT64_MAX;
  std::vector<std::uint8_t> key = job.key;
  ReferenceStream reference;
  const auto use_key = [&] {
    device.set_key(key);
    if (checked) reference = open_reference(result.cipher, key, counter);
  };

  BackgroundTask reading;

  result.start = rc1000_now(node);
  use_key();
  for (std::size_t room = 0, bytes = 0; bytes == room && !group.has_failed();) {
    room = std::min<std::uint64_t>(chunk_bytes, bytes_per_key - result.bytes % bytes_per_key);
    const bool was_read_ahead = next && reading.is_started();
    if (was_read_ahead) {
      reading.finish();
      std::swap(chunk, *next);
    } else {
      chunk.read(job, result.bytes, room);
    }
    const std::span data = chunk.data;
    bytes = data.size();
    if (data.empty()) break;
    if (result.bytes == result.keys * bytes_per_key) {
      count_up(key);
      use_key();
      ++result.keys;
    }
    if (checked && !was_read_ahead) chunk.expected.compute(data, reference);
    if (next && bytes == room) {
      reading.start([&, &ahead = *next, offset = result.bytes + bytes] {
        ahead.read(job, offset, chunk_bytes);
        if (checked) ahead.expected.compute(ahead.data, reference);
      });
    }
    device.crypt(counter, data, result.transfers);
    result.bytes += bytes;
    if (const auto wrong = checked ? chunk.expected.first_difference(data) : std::nullopt) {
      result.first_mismatch = result.bytes - bytes + *wrong;
      break;
    }
    job.write(data);
  }
  result.end = rc1000_now(node);
  result.total = result.end - result.start;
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

  // Each call takes time, so every thread waits for a time at which all have been started.
  std::uint64_t call_time = 0;
  check(rc1000_setting(node, "host.call_time", &call_time));
  const rc1000_time start = rc1000_now(node) + (jobs.size() + 2) * call_time;
  DeviceGroup group;
  for (std::size_t i = 0; i < jobs.size(); ++i) {
    group.start(node, [&, i] {
      check(rc1000_delay(node, start - std::min(start, rc1000_now(node))));
      stream(node, group, jobs[i], results[i]);
    });
  }
  group.finish();

  for (std::size_t i = 0; i < jobs.size(); ++i) {
    results[i].processing = jobs[i].device->read_timers() - results[i].processing;
  }
  return results;
}

}  // namespace rc1000::fastaes
