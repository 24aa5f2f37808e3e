// Injected faults against the shipped drivers.
#include <fmt/core.h>

#include <algorithm>
#include <iostream>

#include "tests/support/folder.h"
#include "tests/system/scenarios.h"

namespace rc1000::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

const std::vector<std::string> kFaults = {
    "retry_storm",         "master_abort",   "target_abort",       "parity_error", "dma_stall",
    "late_interrupt",      "lost_interrupt", "spurious_interrupt", "slow_grant",   "gpu_watchdog",
    "synchroniser_jitter", "bit_flip",       "surprise_removal"};

struct FaultedJob {
  enum End { kRight, kError, kMismatch };

  End end = kError;
  std::string error;
  rc1000_time time = 0;
  std::vector<std::string> injections;

  bool operator==(const FaultedJob&) const = default;
};

// Runs a job, and checks that any output delivered is correct and that the driver violates no rule.
FaultedJob faulted_job(const Arrangement& arrangement, Kind kind, std::size_t size) {
  SCOPED_TRACE(arrangement.assignments + ", " + std::to_string(size) + " bytes");
  Rig rig(arrangement);
  FaultedJob faulted;
  const Bytes input = noise(size);
  Bytes output;
  try {
    const fastaes::Job job = rig.job(kind, input, output);
    const bool caught = fastaes::run(rig.node(), {&job, 1}).front().first_mismatch.has_value();
    faulted.end = caught ? FaultedJob::kMismatch : FaultedJob::kRight;
  } catch (const Error& error) {
    faulted.error = error.what();
    EXPECT_THAT(error.status(), testing::AnyOf(RC1000_E_BUS, RC1000_E_TIMEOUT, RC1000_E_DEVICE))
        << error.what();
  }
  const Bytes right = openssl_ctr(noise(16, 2), noise(16, 3), input);
  EXPECT_TRUE(output ==
              (faulted.end == FaultedJob::kRight ? right : part(right, 0, output.size())));

  faulted.time = rc1000_now(rig.node());
  for (const Diagnostic& found : rig.diagnostics()) {
    EXPECT_THAT(found.rule, testing::AnyOf("fault-injected", "timeout")) << found.message;
    if (found.rule == "fault-injected") faulted.injections.push_back(found.message);
  }
  // Only an SRAM bit flip is undetectable by the hardware.
  if (faulted.end == FaultedJob::kMismatch) {
    EXPECT_THAT(faulted.injections, Contains(HasSubstr("fault.bit_flip")));
  }
  return faulted;
}

Kind device_for(const std::string& fault) {
  return fault == "gpu_watchdog" ? Kind::kGpu : Kind::kFpga;
}

TEST(Faults, DriversRecoverFromTwoInjectionsOfEachDetectableFault) {
  for (const std::string strategy : {"serial", "overlapped"}) {
    for (const std::string& fault : std::span(kFaults).first(10)) {
      const std::string settings =
          fmt::format("driver.strategy={},fault.limit=2,fault.{}=100%", strategy, fault);
      const FaultedJob faulted = faulted_job(settings, device_for(fault), 70001);
      EXPECT_EQ(faulted.end, FaultedJob::kRight) << settings << ": " << faulted.error;
      EXPECT_THAT(faulted.injections,
                  testing::ElementsAre(HasSubstr("fault." + fault + " was injected")));
    }
  }
}

TEST(Faults, DriversTolerateLateLostAndSpuriousInterrupts) {
  for (const Kind kind : {Kind::kFpga, Kind::kGpu}) {
    const rc1000_time plain = faulted_job({""}, kind, 70001).time;
    for (const std::string fault : {"late", "lost", "spurious"}) {
      const FaultedJob faulted = faulted_job("fault." + fault + "_interrupt=100%", kind, 70001);
      EXPECT_EQ(faulted.end, FaultedJob::kRight) << fault;
      EXPECT_THAT(faulted.injections, testing::SizeIs(1));
      EXPECT_TRUE(faulted.time > plain || fault == "spurious") << fault;
    }
  }
}

TEST(Faults, PersistentFaultIsNamedInError) {
  const std::pair<std::string, const char*> cases[] = {{"master_abort", "aborted on the PCI bus"},
                                                       {"parity_error", "parity error"},
                                                       {"dma_stall", "DMA is stuck"},
                                                       {"surprise_removal", "has been removed"},
                                                       {"gpu_watchdog", "watchdog"}};
  for (const auto& [fault, text] : cases) {
    EXPECT_THAT(faulted_job("fault." + fault + "=100%", device_for(fault), 999).error,
                HasSubstr(text));
  }
  EXPECT_THAT(faulted_job({"fault.slow_grant=100%,fault.delay=10s"}, Kind::kFpga, 999).error,
              HasSubstr("timed out"));
}

TEST(Faults, CardRemovalAtAnyTimeFailsJob) {
  for (unsigned microseconds = 38100; microseconds < 40600; microseconds += 83) {
    const std::string from = std::to_string(microseconds) + "us..";
    EXPECT_THAT(
        faulted_job("fault.surprise_removal=100%,fault.window=" + from, Kind::kFpga, 65536).error,
        HasSubstr("has been removed"));
  }
}

TEST(Faults, OnlyVerificationDetectsBitFlip) {
  EXPECT_EQ(faulted_job({"fault.bit_flip=100%,fault.limit=1"}, Kind::kFpga, 4096).end,
            FaultedJob::kMismatch);
}

TEST(Faults, JitterChangesTimingButNotOutput) {
  for (const std::string fidelity : {"cycle", "pin"}) {
    const auto times = [&](const std::string& more) {
      Rig rig(fmt::format("fpga.fifo_depth=2,simulation.fidelity={}{}", fidelity, more));
      Times seen;
      for (std::size_t job = 1; job <= 20; ++job)
        add(seen, rig.crypt(Kind::kFpga, noise(99 * job)).result);
      return seen;
    };
    const Times jittered = times(",fault.synchroniser_jitter=50%");
    EXPECT_NE(jittered, times("")) << fidelity;
    EXPECT_EQ(jittered, times(",fault.synchroniser_jitter=50%,simulation.shortcuts=false"))
        << fidelity;
  }
}

// One to three faults, with probabilities from 0.1% to 100%.
std::string random_faults(unsigned seed) {
  std::mt19937 random(seed);
  const auto one_of = [&random](const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
  };
  std::string settings = "seed=" + std::to_string(seed);
  for (unsigned count = 1 + random() % 3; count > 0; --count) {
    const std::string fault = one_of(kFaults);
    settings += ",fault." + fault + "=";
    settings +=
        fault == "surprise_removal" ? one_of({"0.1%", "1%"}) : one_of({"3%", "15%", "40%", "100%"});
  }
  settings += ",fault.delay=" + one_of({"2us", "100us", "100us", "3ms"});
  settings += ",driver.strategy=" + one_of({"serial", "overlapped"});
  settings += ",host.bounce_buffers=" + one_of({"false", "false", "true"});
  return settings + ",simulation.fidelity=" + one_of({"cycle", "cycle", "pin"});
}

FaultedJob random_job(unsigned seed, const Arrangement& more = {}) {
  const std::string faults = random_faults(seed);
  const bool on_gpu = faults.find("gpu") != std::string::npos ||
                      (faults.find("interrupt") != std::string::npos && seed % 4 == 0);
  return faulted_job({faults + "," + more.assignments, more.recording},
                     on_gpu ? Kind::kGpu : Kind::kFpga, 1 + seed * 7919 % 100'000);
}

TEST(Faults, InjectionTimesAreIndependentOfShortcutsAndTracing) {
  const Folder folder;
  for (unsigned seed = 1; seed <= 20; ++seed) {
    const FaultedJob first = random_job(seed);
    EXPECT_EQ(first, random_job(seed, {"", {folder / "run.db"}})) << random_faults(seed);
    // Without shortcuts a second of waiting is 100 million edges.
    if (first.time > 100 * RC1000_MS) continue;
    EXPECT_EQ(first, random_job(seed, {"simulation.shortcuts=false"})) << random_faults(seed);
  }
}

// According to docs/faults.md, the shipped drivers always recover from these faults.
bool is_harmless(const std::string& injection) {
  return injection.find("fault.spurious_interrupt") != std::string::npos ||
         injection.find("fault.late_interrupt") != std::string::npos ||
         injection.find("fault.slow_grant") != std::string::npos;
}

void campaign(unsigned first_seed, unsigned jobs) {
  std::array<unsigned, 3> ends{};
  unsigned recovered = 0;
  for (unsigned seed = first_seed; seed < first_seed + jobs; ++seed) {
    const FaultedJob faulted = random_job(seed);
    ++ends[faulted.end];
    recovered += faulted.end == FaultedJob::kRight && !faulted.injections.empty() ? 1 : 0;
    if (std::ranges::all_of(faulted.injections, is_harmless)) {
      EXPECT_EQ(faulted.end, FaultedJob::kRight) << random_faults(seed) << ": " << faulted.error;
    }
  }
  // Each outcome must be common, or the campaign does not test it.
  EXPECT_GT(recovered, jobs / 4);
  EXPECT_GT(ends[FaultedJob::kError], jobs / 25);
  EXPECT_GT(ends[FaultedJob::kMismatch], jobs / 50);
}

TEST(Campaign, HundredJobsWithFaultsOutputNoWrongByte) {
  campaign(100, 100);
}

TEST(SlowCampaign, ThousandJobsWithFaultsOutputNoWrongByte) {
  campaign(1000, 1000);
}

}  // namespace
}  // namespace rc1000::test
