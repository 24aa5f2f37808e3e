// Parsing and validation of quantities, settings and settings files.

#include "platform/settings/settings.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <fstream>

#include "base/error.h"
#include "base/setting.h"
#include "platform/machine/design_catalog.h"
#include "tests/support/data.h"

namespace rc1000::test {
namespace {

using platform::Dimension;
using platform::parse_quantity;
using platform::Settings;
using testing::HasSubstr;

std::string error_of(const std::function<void(Settings&)>& action) {
  try {
    Settings settings;
    action(settings);
  } catch (const Error& error) {
    EXPECT_EQ(error.status(), RC1000_E_SETTING);
    return error.what();
  }
  return "accepted";
}

std::string error_of(const char* assignment) {
  return error_of([=](Settings& settings) { settings.assign(assignment); });
}

class SettingsFile : public testing::Test {
 protected:
  ~SettingsFile() override { std::remove(path.c_str()); }

  Settings load(const std::string& text) const {
    std::ofstream(path, std::ios::binary) << text;
    Settings settings;
    settings.load(path);
    return settings;
  }
  std::string error_of_file(const std::string& text) const {
    return error_of([&](Settings&) { load(text); });
  }

  std::string path = testing::TempDir() + std::to_string(getpid()) + "-my.toml";
};

TEST(Quantity, ParserIgnoresCaseAndSpaces) {
  EXPECT_EQ(parse_quantity("71.8MHz", Dimension::kFrequency), 71'800'000);
  EXPECT_EQ(parse_quantity(" 70 mhz ", Dimension::kFrequency), 70'000'000);
  EXPECT_EQ(parse_quantity("70\u00a0MHz", Dimension::kFrequency), 70'000'000);
  EXPECT_EQ(parse_quantity("8MB", Dimension::kSize), 8'000'000);
  EXPECT_EQ(parse_quantity("8mib", Dimension::kSize), 8 * kMiB);
  EXPECT_EQ(parse_quantity(".5KiB", Dimension::kSize), 512);
  EXPECT_EQ(parse_quantity("1_000", Dimension::kSize), 1000);
  EXPECT_EQ(parse_quantity("1.5\u00b5s", Dimension::kTime), 1'500'000);
}

TEST(Quantity, ParserAcceptsHexExponentAndByteOrderMark) {
  EXPECT_EQ(parse_quantity("0X10_0b", Dimension::kSize), 4107);
  EXPECT_EQ(parse_quantity("+7E7 Hz", Dimension::kFrequency), 70'000'000);
  EXPECT_EQ(parse_quantity("1e-05", Dimension::kProbability), 10'000);
  EXPECT_EQ(parse_quantity("\ufeff8 MiB\r\n", Dimension::kSize), 8 * kMiB);
}

TEST(Quantity, AmbiguousOrInvalidTextIsRejected) {
  for (const char* size :
       {"8M", "8Mb", "8 Mib", "1,5MiB", "0.5", "-1", "", "MiB", "1.2.3", "1e", "1e-1", "1e99", "0x",
        "0x1KiB", "0x100B", "0x10000000000000000", "99999999999999999999", "20000000TiB"}) {
    EXPECT_THROW(parse_quantity(size, Dimension::kSize), Error) << size;
  }
}

TEST(Quantity, FormattedValueRoundTrips) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 5000; ++trial) {
    std::uint64_t value = random() % 100000;
    for (int shift = random() % 4; shift > 0; --shift) value *= trial % 2 == 0 ? 1000 : 1024;
    const auto dimension = static_cast<Dimension>(random() % 5);
    ASSERT_EQ(parse_quantity(platform::format_quantity(value, dimension), dimension), value);
  }
  EXPECT_EQ(platform::format_quantity(71'800'000, Dimension::kFrequency), "71.8MHz");
}

TEST(Settings, ErrorNamesSettingCauseAndFix) {
  EXPECT_EQ(error_of("fpga.core_clock=170MHz"),
            "fpga.core_clock = 170MHz is outside the clock chip's range, 400kHz to 100MHz");
  EXPECT_THAT(error_of("fpga.core_clock=70"), HasSubstr("needs a unit; use GHz, MHz, kHz or Hz"));
  EXPECT_THAT(error_of("fpga.fifo_depth=6"), HasSubstr("is not a power of two from 2 to 64"));
  EXPECT_THAT(error_of("fpga.fifo_depth="), HasSubstr("has no value"));
  EXPECT_THAT(error_of("fpga.fifo_depth"), HasSubstr("KEY=VALUE"));
  EXPECT_THAT(error_of("simulation.shortcuts=maybe"), HasSubstr("true or false"));
}

TEST(Settings, MisspeltNameGetsSuggestion) {
  EXPECT_THAT(error_of("fpga.core_clok=1MHz"), HasSubstr("did you mean fpga.core_clock?"));
  EXPECT_THAT(error_of("fifo_depth=2"), HasSubstr("did you mean fpga.fifo_depth?"));
  EXPECT_THAT(error_of("fpga.access_cycles=2"), HasSubstr("did you mean sram.access_cycles?"));
  EXPECT_THAT(error_of("gpu.profile=gt555"), HasSubstr("did you mean gt555m?"));
  EXPECT_THAT(error_of("cpu.profile=z80"), HasSubstr("choose core-i7 or pentium4"));
  EXPECT_THAT(error_of("zebra=1"), HasSubstr("`rc1000 config` lists them"));
}

TEST(Settings, QuotedValueMayContainSeparators) {
  Settings settings;
  settings.assign_all(
      R"(wave.scope = "pci,lane2" , fpga.design='./a;"b".so',gpu.opencl_device=it's,seed='7')");
  EXPECT_EQ(settings.text("wave.scope"), "pci,lane2");
  EXPECT_EQ(settings.text("fpga.design"), R"(./a;"b".so)");
  EXPECT_EQ(settings.text("gpu.opencl_device"), "it's");
  EXPECT_EQ(settings.number("seed"), 7);
  EXPECT_EQ(set_variable({"seed=7", "fpga.design=./a,b.so"}),
            R"(RC1000_SET='seed=7,fpga.design="./a,b.so"')");
}

TEST(Settings, StrayQuoteOrCommaIsRejected) {
  const auto expect_rejected = [](const char* list, const char* cause) {
    EXPECT_THAT([list] { Settings().assign_all(list); },
                testing::ThrowsMessage<Error>(HasSubstr(cause)));
  };
  expect_rejected(R"(wave.scope="pci,seed=3,fpga.core_clock="50MHz")",
                  "wave.scope starts with a quote");
  expect_rejected(R"(wave.scope="pci,lane0" seed=3)", "wave.scope starts with a quote");
  expect_rejected("wave.scope='pci,seed=3", "wave.scope starts with a quote");
  expect_rejected("wave.scope=pci,lane0", "a value with a comma or a semicolon needs quotes");
  expect_rejected("fpga.core_clock=33,3MHz", R"("3MHz", after fpga.core_clock=33,)");
  EXPECT_EQ(set_variable({"wave.scope=\"x"}), R"(RC1000_SET='wave.scope='\''"x'\''')");
}

TEST(Settings, ExplicitValueOverridesEarlierOrLaterProfile) {
  Settings settings;
  settings.assign_all("gpu.clock = 1GHz; gpu.profile=GT520,\n");
  EXPECT_EQ(settings.number("gpu.clock"), 1'000'000'000);
  EXPECT_EQ(settings.number("gpu.compute_units"), 1);
}

TEST(Settings, ProfilesDefineAllSettingsWithoutDefaults) {
  for (const platform::Preset& preset : platform::presets()) {
    for (const platform::SettingInfo& info : platform::setting_table()) {
      if (info.initial != nullptr || !info.key.starts_with(preset.section)) continue;
      const std::string name(info.key.substr(preset.section.size() + 1));
      EXPECT_THAT(std::string(preset.toml), HasSubstr("\n" + name + " = ")) << preset.name;
    }
  }
}

TEST(Settings, LowerDesignRatingReplacesOnlyDefaultClock) {
  Settings settings;
  settings.set("fpga.design", test_design("aes_two_lanes"));
  Settings chosen = settings;
  chosen.assign("fpga.core_clock=70MHz");
  platform::settle_design(settings);
  platform::settle_design(chosen);
  EXPECT_EQ(settings.text("fpga.core_clock"), "50MHz");
  EXPECT_FALSE(settings.is_set("fpga.core_clock"));
  EXPECT_EQ(chosen.text("fpga.core_clock"), "70MHz");
}

TEST_F(SettingsFile, PrintedConfigReloadsAndAllowsProfileChange) {
  Settings settings;
  settings.assign_all("seed=77,fpga.core_clock=12.345678MHz,cpu.clock=1GHz");
  settings.set("gpu.opencl_device", "a \"b\" \\ # c\n");
  Settings again = load(settings.to_toml());
  EXPECT_EQ(again.to_toml(), settings.to_toml());
  EXPECT_FALSE(again.is_set("trace.interval"));  // so a job still chooses it
  again.assign("gpu.profile=gt520");
  EXPECT_EQ(again.text("gpu.clock"), "1.62GHz");
}

TEST_F(SettingsFile, LoaderIgnoresByteOrderMarkCrLfAndCase) {
  const Settings settings = load("\xEF\xBB\xBF[FPGA]\r\nCore_Clock = '35 MHZ'\r\nfifo_depth = 8.0");
  EXPECT_EQ(settings.number("fpga.core_clock"), 35'000'000);
  EXPECT_EQ(settings.number("fpga.fifo_depth"), 8);
}

TEST_F(SettingsFile, LoaderAcceptsEveryTomlNumberFormat) {
  const Settings settings = load("seed = 0x10\nfault.bit_flip = 0.00001\ngpu.chunk = 1e6");
  EXPECT_EQ(settings.number("seed"), 16);
  EXPECT_EQ(settings.text("fault.bit_flip"), "0.001%");
  EXPECT_EQ(settings.text("gpu.chunk"), "1MB");
}

TEST_F(SettingsFile, DesignPathIsRelativeToSettingsFile) {
  EXPECT_EQ(load("fpga.design = 'mine.so'").text("fpga.design"), testing::TempDir() + "mine.so");
}

TEST_F(SettingsFile, ErrorNamesFileAndLine) {
  EXPECT_THAT(error_of_file("\n[fpga]\nfifo_dept = 4"),
              HasSubstr("my.toml:3: there is no setting"));
  EXPECT_THAT(error_of_file("[fpga]\ncore_clock = 70MHz # fast"),
              testing::AllOf(HasSubstr("my.toml:2:"), HasSubstr("need quotes, as in \"70MHz\"")));
  EXPECT_THAT(error_of_file("seed = [1]"), HasSubstr("my.toml:1: seed must be a single"));
  EXPECT_THAT(error_of_file("[fpga]\ndesign = 'a'\nDesign = 'b'"), HasSubstr("my.toml:3:"));
  EXPECT_THAT(error_of_file("\xFF\xFEs"), HasSubstr("UTF-16"));
  EXPECT_THAT(error_of_file("\n# caf\xE9\n"), HasSubstr("my.toml:2: the line is not in UTF-8"));
  EXPECT_THAT(error_of_file("trace.detail = True"), HasSubstr("in lower case"));
  EXPECT_THAT(error_of("network.bandwidth=1GBPS"), HasSubstr("would be bytes"));
  EXPECT_THAT(error_of_file(std::string(5000, '[')), HasSubstr("longer than the limit"));
  const std::string longest(4096, '#');
  EXPECT_EQ(load("\xEF\xBB\xBF" + longest + "\r\nseed = 5\r\n").number("seed"), 5);
  EXPECT_THAT(error_of_file(longest + "#"), HasSubstr("longer than the limit"));
  std::string deep = "seed = ";
  while (deep.size() < 60'000) deep += "[\n";
  EXPECT_THAT(error_of_file(deep), testing::AllOf(HasSubstr("my.toml:257:"), HasSubstr("depth")));
  EXPECT_THAT(error_of([](Settings& s) { s.load("/dev/zero"); }), HasSubstr("limit of 64 KiB"));
  EXPECT_THAT(error_of([](Settings& s) { s.load("/"); }), HasSubstr("Is a directory"));
}

TEST(Windows, ParserAcceptsEachFormAndRejectsAmbiguousText) {
  for (const auto& [typed, meant] : {std::pair("1 MS .. 2 ms", "1ms..2ms"),
                                     {"1.5ms..", "1.5ms.."},
                                     {"..2us", "0s..2us"},
                                     {"0..1s", "0s..1s"},
                                     {"1ms + 20us", "1ms..1.02ms"}}) {
    EXPECT_EQ(platform::format_window(platform::parse_window(typed)), meant);
  }
  for (const char* typed : {"1ms", "1..2ms", "0.1ms...2ms", "2ms..1ms", "1ms-2ms"}) {
    EXPECT_THROW(platform::parse_window(typed), Error) << typed;
  }
}

TEST(Settings, ProbabilityAcceptsPercentageOrFraction) {
  for (const char* typed : {"2.5%", "2.5 %", "0.025", "25000ppm", "25000 PPM"}) {
    platform::Settings settings;
    settings.set("fault.bit_flip", typed);
    EXPECT_EQ(settings.number("fault.bit_flip"), 25'000'000) << typed;
    EXPECT_EQ(settings.text("fault.bit_flip"), "2.5%");
  }
  EXPECT_THAT([] { platform::Settings().set("fault.bit_flip", "5"); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("outside its range, 0% to 100%")));
}

TEST(Settings, RulePolicyOverridesEarlierOrLaterCheckAll) {
  for (const char* both : {"check.leak=abort,check.all=off", "check.all=off,check.leak=abort"}) {
    platform::Settings settings;
    settings.assign_all(both);
    EXPECT_EQ(settings.text("check.leak"), "abort");
    EXPECT_EQ(settings.text("check.no-key"), "off");
    settings.assign("check.all=default");
    EXPECT_EQ(settings.text("check.no-key"), "fail");
  }
}

}  // namespace
}  // namespace rc1000::test
