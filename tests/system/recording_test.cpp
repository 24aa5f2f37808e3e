// Checks that recording changes no simulated time and no output, and that simulation.shortcuts
// (optimisations that skip events) changes no recording.
#include "tests/support/folder.h"
#include "tests/system/scenarios.h"

namespace rc1000::test {
namespace {

// The design is loaded quickly, so that these windows lie in the job.
constexpr const char* kRecordingModes[] = {
    "",
    ",trace.detail=true,wave.window=..1us",
    ",trace.window=500us..900us,wave.window=600us+150us,wave.scope=pci lane* bank* u_core.round_q",
    ",wave.trigger=lane1-start,wave.before=30us",
    ",wave.trigger=stall,wave.after=5us",
    ",wave.trigger=gpu-start,wave.window=1s.."};

class Recording : public testing::Test {
 public:
  Arrangement recorded(const std::string& settings, const std::string& mode) const {
    const auto wave = mode.empty() ? std::nullopt : std::optional(folder / "run.vcd");
    return {settings + mode, {folder / "run.db", wave, {"test"}}};
  }
  static std::string settings_for(unsigned seed) {
    return random_settings(seed) + ",fpga.configuration_time=1us";
  }

  Folder folder;
};

TEST_F(Recording, ChangesNoTimeAndNoByteUnderAPollingHost) {
  for (unsigned seed = 1; seed <= 12; ++seed) {
    const std::string settings = settings_for(seed);
    const std::string mode = kRecordingModes[seed % std::size(kRecordingModes)];
    const rc1000_time period = seed * seed * RC1000_US + 1;
    EXPECT_EQ(polled_job(settings, 20000, period),
              polled_job(recorded(settings, mode), 20000, period))
        << settings << mode;
  }
}

TEST_F(Recording, DoesNotChangeWhenDmaDataBecomesVisible) {
  const Times plain = watched_from_main(Arrangement());
  for (const char* mode : kRecordingModes)
    EXPECT_EQ(plain, watched_from_main(recorded("seed=1", mode))) << mode;
}

TEST_F(Recording, ChangesNothingWhenTheFpgaIsResetInMidRun) {
  for (unsigned seed = 1; seed <= std::size(kRecordingModes); ++seed) {
    const std::string settings = settings_for(seed);
    const std::string mode = kRecordingModes[seed - 1];
    EXPECT_EQ(reset_in_mid_run(settings), reset_in_mid_run(recorded(settings, mode)))
        << settings << mode;
  }
}

TEST_F(Recording, ChangesNothingAtPinFidelity) {
  for (unsigned seed = 1; seed <= std::size(kRecordingModes); ++seed) {
    const std::string settings = settings_for(seed) + ",simulation.fidelity=pin";
    const std::string mode = kRecordingModes[seed - 1];
    EXPECT_EQ(polled_job(settings, 20000, seed * RC1000_US),
              polled_job(recorded(settings, mode), 20000, seed * RC1000_US))
        << settings << mode;
    EXPECT_EQ(reset_in_mid_run(settings), reset_in_mid_run(recorded(settings, mode)))
        << settings << mode;
  }
}

TEST_F(Recording, WaveformIsIdenticalWithoutShortcuts) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    const std::string mode = std::string(",wave.scope=pci plx bank* lane* *_clock round_q") +
                             (seed > 4 ? " sram_*,simulation.fidelity=pin" : "");
    polled_job(recorded(settings_for(seed), mode), 3000, 7 * RC1000_US);
    const std::string fast = folder.read("run.vcd");
    polled_job(recorded(settings_for(seed) + ",simulation.shortcuts=false", mode), 3000,
               7 * RC1000_US);
    EXPECT_THAT(fast, testing::HasSubstr("round_q"));
    EXPECT_TRUE(fast == folder.read("run.vcd")) << settings_for(seed);
  }
}

}  // namespace
}  // namespace rc1000::test
