// For tests of the whole machine: Rig opens a machine, and runs encryption jobs on it.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "platform/host_api/open_machine.h"
#include "sw/fastaes/cluster.h"
#include "sw/fastaes/job.h"
#include "tests/support/ciphers.h"

#define ASSERT_OK(call) ASSERT_EQ((call), RC1000_OK) << rc1000_error()
#define EXPECT_OK(call) EXPECT_EQ((call), RC1000_OK) << rc1000_error()
#define EXPECT_FAILS(call, status, text)                   \
  do {                                                     \
    EXPECT_EQ((call), (status));                           \
    EXPECT_THAT(rc1000_error(), testing::HasSubstr(text)); \
  } while (false)

namespace rc1000::test {

using fastaes::Kind;

// The settings for the cluster paper's GPU. More settings can be appended.
inline constexpr const char* kPapersGpu = "check.all=abort,gpu.profile=gtx560ti,";

inline double seconds(rc1000_time time) {
  return static_cast<double>(time) / RC1000_S;
}

struct Outcome {
  Bytes output;
  fastaes::Result result;
};

// Settings in the syntax of RC1000_SET, and the files to record in.
struct Arrangement {
  Arrangement(std::string settings = "", platform::RecordingRequest files = {})
      : assignments(std::move(settings)), recording(std::move(files)) {}

  std::string assignments;
  platform::RecordingRequest recording;
};

class Rig {
 public:
  explicit Rig(const std::string& assignments = "") : Rig(Arrangement(assignments)) {}
  explicit Rig(const Arrangement& arrangement)
      : machine_(settings_from(arrangement.assignments), {}, arrangement.recording) {}

  rc1000_node* node() const { return machine_.node(); }
  rc1000_node* node(unsigned number) const {
    rc1000_node* found = nullptr;
    EXPECT_OK(rc1000_get_node(machine_.handle(), number, &found));
    return found;
  }
  const std::vector<Diagnostic>& diagnostics() const { return machine_.diagnostics(); }
  std::vector<std::string> rules() const { return rules_of(diagnostics()); }

  fastaes::Job job(Kind kind, const Bytes& input, Bytes& output, const Bytes& key = noise(16, 2),
                   const Bytes& counter = noise(16, 3)) {
    auto& device = devices_[kind];
    if (!device) device = fastaes::open_on_every_node(machine_.handle(), kind);
    fastaes::Job job{device.get(), key, {}, {}, {}};
    std::ranges::copy(counter, job.iv.begin());
    job.read = [&input](std::uint64_t offset, std::span<std::uint8_t> buffer) {
      const std::size_t count = std::min(buffer.size(), input.size() - offset);
      std::copy_n(input.data() + offset, count, buffer.data());
      return count;
    };
    job.write = [&output](auto data) { output.insert(output.end(), data.begin(), data.end()); };
    return job;
  }

  // Runs an encryption job, and checks its output against OpenSSL or Crypto++.
  Outcome crypt(Kind kind, const Bytes& input, const Bytes& key = noise(16, 2),
                const Bytes& counter = noise(16, 3)) {
    Outcome outcome;
    const fastaes::Job one = job(kind, input, outcome.output, key, counter);
    outcome.result = fastaes::run(node(), {&one, 1}).front();
    EXPECT_TRUE(outcome.output == expected_ctr(one.device->cipher(), key, counter, input))
        << input.size() << " bytes";
    return outcome;
  }

 private:
  static platform::Settings settings_from(const std::string& assignments) {
    platform::Settings settings;
    settings.assign_all(assignments);
    return settings;
  }

  platform::OpenMachine machine_;
  std::map<Kind, std::unique_ptr<fastaes::Device>> devices_;
};

}  // namespace rc1000::test
