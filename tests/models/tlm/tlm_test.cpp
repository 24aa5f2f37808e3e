// Tests of the clock arithmetic and the register file.
#include <random>

#include "models/tlm/register_file.h"
#include "tests/support/simulation.h"

namespace rc1000::test {
namespace {

TEST(Clock, DoesNotDriftByRounding) {
  const Clock clock(70'000'000);
  EXPECT_EQ(clock.time_of(1), 14286);
  EXPECT_EQ(clock.time_of(70'000'000ULL * 3600), 3600 * kSecond);
}

TEST(Ratio, Matches128BitDivisionAtEveryMagnitude) {
  std::mt19937_64 random(1);
  const auto number = [&random] { return random() >> random() % 64; };
  for (int i = 0; i < 200'000; ++i) {
    const std::uint64_t numerator = number() | 1U;
    const std::uint64_t denominator = std::max<std::uint64_t>(1, number());
    const std::uint64_t value = i % 2 == 0 ? number() : number() / denominator * denominator;
    const Ratio ratio(numerator, denominator);
    ASSERT_EQ(ratio.down(value), scale_down(value, numerator, denominator));
    ASSERT_EQ(ratio.up(value), scale_up(value, numerator, denominator));
  }
}

TEST(Clock, EdgeDoesNotSampleSimultaneousChange) {
  const Clock clock(33'000'000);
  for (Edge edge = 1; edge < 100; ++edge) {
    EXPECT_EQ(clock.edge_after(clock.time_of(edge) - 1), edge);
    EXPECT_EQ(clock.edge_after(clock.time_of(edge)), edge + 1);
  }
}

TEST(Clock, KeepsCountingEdgesWhenRetuned) {
  Clock clock(100'000'000);
  clock.retune(1'000'000, 55 * kNs);
  EXPECT_EQ(clock.edge_by(55 * kNs), 5);
  EXPECT_EQ(clock.time_of(6), 1055 * kNs);
}

constexpr Field kFields[] = {{"PLAIN", 0x000000FF, Access::kReadWrite},
                             {"FIXED", 0x0000FF00, Access::kReadOnly},
                             {"CLEAR", 0x00FF0000, Access::kOneClears},
                             {"SET", 0x0F000000, Access::kOneSets},
                             {"PULSE", 0xF0000000, Access::kWriteOnly}};
constexpr Register kTable[] = {{"MIXED", 0, 4, 0x01FF5511, kFields},
                               {"BYTE", 5, 1, 0x42, {kFields, 1}}};

class Registers : public testing::Test {
 protected:
  std::uint64_t access(tlm::tlm_command command, unsigned offset, unsigned bytes,
                       std::uint64_t value = 0, Bytes enables = {}) {
    payload.prepare(command, offset, &value, bytes);
    payload.set_byte_enable_ptr(enables.empty() ? nullptr : enables.data());
    payload.set_byte_enable_length(enables.size());
    file.transport(payload);
    return value;
  }

  RegisterFile file{kTable, 16};
  Payload payload;
};

TEST_F(Registers, EachFieldFollowsAccessRule) {
  std::uint32_t written = 0;
  file.on_write(0, [&](const auto& write) { written = write.bits; });
  access(tlm::TLM_WRITE_COMMAND, 0, 4, 0xF20F0022);
  EXPECT_EQ(access(tlm::TLM_READ_COMMAND, 0, 4), 0x03F05522);
  EXPECT_EQ(written, 0xF20F0022);
}

TEST_F(Registers, AccessCanSpanRegistersAndGaps) {
  EXPECT_EQ(access(tlm::TLM_READ_COMMAND, 2, 6, UINT64_MAX >> 16), 0x0000'4200'01FF);
  access(tlm::TLM_READ_COMMAND, 14, 4);
  EXPECT_EQ(payload.get_response_status(), tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

TEST_F(Registers, DisabledBytesAreNotWritten) {
  access(tlm::TLM_WRITE_COMMAND, 0, 4, 0x00FF00EE, {0x00, 0xFF, 0xFF, 0xFF});
  EXPECT_EQ(file[0], 0x01005511);
}

TEST_F(Registers, DebugReadHasNoSideEffect) {
  int reads = 0;
  file.on_read(5, [&] { ++reads; });
  std::uint8_t value = 0;
  payload.prepare(tlm::TLM_READ_COMMAND, 5, &value, 1);
  EXPECT_EQ(file.debug(payload), 1);
  EXPECT_EQ(value, 0x42);
  EXPECT_EQ(reads, 0);
  file.transport(payload);
  EXPECT_EQ(reads, 1);
}

}  // namespace
}  // namespace rc1000::test
