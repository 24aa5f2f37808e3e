// Property tests over random settings, sizes and devices. Each case is generated from its seed.
#include <fmt/format.h>

#include "base/error.h"
#include "sw/fastaes/key_text.h"
#include "tests/support/folder.h"
#include "tests/system/scenarios.h"

namespace rc1000::test {
namespace {

class RandomValues {
 public:
  explicit RandomValues(unsigned seed) : random_(seed) {}

  std::uint64_t below(std::uint64_t bound) { return random_() % bound; }
  // Roughly log-uniform, with a higher probability for the two limits.
  std::uint64_t between(std::uint64_t min, std::uint64_t max) {
    if (below(4) == 0) return below(2) == 0 ? min : max;
    return min + (below(max - min + 1) >> below(std::bit_width(max - min) + 1));
  }
  template <typename Items>
  auto one_of(const Items& items) {
    return items[below(std::size(items))];
  }

  // Randomly changes the letter case, and adds white space around the text.
  std::string with_random_case_and_spaces(std::string text) {
    constexpr const char* kBlanks[] = {"", "", " ", "\t", "\r\n", "\u00a0", "\ufeff"};
    const std::uint64_t style = below(3);
    for (char& letter : text)
      letter = static_cast<char>(style == 0   ? letter
                                 : style == 1 ? std::tolower(letter)
                                              : std::toupper(letter));
    return fmt::format("{}{}{}", one_of(kBlanks), text, one_of(kBlanks));
  }

 private:
  std::mt19937_64 random_;
};

// Returns a random valid value, as `rc1000 config` would print it. Empty for free text.
std::string any_value(const platform::SettingInfo& info, RandomValues& random) {
  const std::vector<std::string> choices = platform::choices_of(info);
  if (!choices.empty()) return random.one_of(choices);
  if (info.min.empty()) return {};
  const std::uint64_t value = random.between(parse_quantity(info.min, info.dimension),
                                             parse_quantity(info.max, info.dimension));
  const bool is_power = info.kind == platform::SettingInfo::Kind::kPowerOfTwo;
  return format_quantity(is_power ? std::bit_floor(value) : value, info.dimension);
}

TEST(Properties, SettingsAreUnaffectedByCaseSpacesAndWindowsLineEndings) {
  const Folder folder;
  for (unsigned seed = 1; seed <= 100; ++seed) {
    SCOPED_TRACE(seed);
    RandomValues random(seed);
    platform::Settings typed;
    std::map<std::string, std::string> meant;
    for (const platform::SettingInfo& info : platform::setting_table()) {
      const std::string value = any_value(info, random);
      if (value.empty() || random.below(2) == 0) continue;
      meant.emplace(info.key, value);
      std::string spaced = value;
      const std::size_t unit = value.find_first_not_of("0123456789.");
      if (!info.min.empty() && unit != std::string::npos) spaced.insert(unit, random.below(2), ' ');
      // The letter case of a rate says whether it is in bits or in bytes.
      if (!spaced.ends_with("/s")) spaced = random.with_random_case_and_spaces(spaced);
      typed.assign(random.with_random_case_and_spaces(std::string(info.key)) + "=" + spaced);
    }

    std::string saved = "\ufeff";
    for (const char letter : typed.to_toml())
      saved += letter == '\n' ? "\r\n" : std::string(1, letter);
    std::ofstream(folder / "saved.toml") << saved;
    platform::Settings loaded;
    loaded.load(folder / "saved.toml");
    for (const auto& [key, value] : meant) ASSERT_EQ(loaded.text(key), value) << key;
    ASSERT_EQ(loaded.to_toml(), typed.to_toml());
  }
}

TEST(Properties, OutOfRangeValueIsRejectedWithSettingName) {
  for (const platform::SettingInfo& info : platform::setting_table()) {
    if (info.min.empty()) continue;
    for (const std::uint64_t value : {parse_quantity(info.min, info.dimension) - 1,
                                      parse_quantity(info.max, info.dimension) + 1}) {
      EXPECT_THAT(
          [&] { platform::Settings().set(info.key, format_quantity(value, info.dimension)); },
          testing::ThrowsMessage<Error>(testing::StartsWith(std::string(info.key))));
    }
  }
}

TEST(Properties, CipherKeyParsingIgnoresByteGrouping) {
  constexpr const char* kGaps[] = {"", " ", ":", "-", ", ", "\r\n"};
  for (unsigned seed = 1; seed <= 500; ++seed) {
    RandomValues random(seed);
    const Bytes key = noise(RC1000_KEY_BYTES(random.below(3)), seed);
    const std::string gap = random.one_of(kGaps);
    const char* prefix = random.below(2) == 0 ? "0x" : "";
    const std::size_t group = gap.empty() ? key.size() : 1U << random.below(4);
    std::vector<std::string> groups;
    for (std::size_t i = 0; i < key.size(); i += group) {
      groups.push_back(fmt::format("{}{:02x}", prefix, fmt::join(part(key, i, group), "")));
    }
    const std::string typed =
        random.with_random_case_and_spaces(fmt::to_string(fmt::join(groups, gap)));
    ASSERT_EQ(fastaes::parse_key("key", typed), key) << typed;
  }
}

// Returns a random job size, within one byte of a small multiple of a boundary such as a cipher
// block or a page.
std::size_t any_size(RandomValues& random) {
  constexpr std::size_t kSteps[] = {1, 16, 64, 4096, 16384};
  return std::max<std::size_t>(1, random.one_of(kSteps) * random.between(1, 9)) + random.below(3) -
         1;
}

TEST(Properties, RandomJobsAreCorrectViolationFreeAndDeterministic) {
  constexpr Kind kKinds[] = {Kind::kFpga, Kind::kFpga, Kind::kGpu, Kind::kCpu};
  constexpr const char* kFidelities[] = {"fast", "cycle", "pin"};
  for (unsigned seed = 1; seed <= 80; ++seed) {
    RandomValues random(seed);
    std::string settings = random_settings(seed);
    settings +=
        fmt::format(",simulation.fidelity={},cluster.nodes={},gpu.chunk={}KiB",
                    random.one_of(kFidelities), random.between(1, 3), random.between(8, 64));
    for (const platform::SettingInfo& info : platform::setting_table()) {
      const bool shapes_a_job = info.key.ends_with(".profile") || info.key == "driver.strategy" ||
                                info.key == "gpu.kernel" || info.key == "host.bounce_buffers";
      if (shapes_a_job) settings += fmt::format(",{}={}", info.key, any_value(info, random));
    }
    settings += ",check.all=fail,check.core-clock-above-rating=off,check.sram-access-too-fast=off";
    const Kind kind = random.one_of(kKinds);
    const Bytes input = noise(any_size(random), seed);
    const Bytes key = noise(RC1000_KEY_BYTES(random.below(3)), seed + 1);
    Bytes counter = noise(RC1000_BLOCK_BYTES, seed + 2);  // may carry through all 16 bytes
    std::fill(counter.begin() + random.below(16), counter.end() - 1, 0xFF);
    SCOPED_TRACE(fmt::format("seed {}: {} bytes on device {} with {}", seed, input.size(),
                             static_cast<int>(kind), settings));

    std::array<Times, 2> times;
    for (Times& each : times) {
      Rig rig(settings);
      const fastaes::Result result = rig.crypt(kind, input, key, counter).result;
      EXPECT_EQ(result.bytes, input.size());
      EXPECT_LE(
          std::max({result.transfers.upload, result.transfers.download, result.processing.busy}),
          result.total);
      EXPECT_THAT(rig.rules(), testing::IsEmpty());
      add(each, result);
    }
    ASSERT_EQ(times[0], times[1]);
  }
}

}  // namespace
}  // namespace rc1000::test
