// Tests of the AES datapath's RTL, driven directly through the design ABI (<rc1000/design.h>). A
// lane is one of its four cores.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>

#include "models/fpga/logic/design.h"
#include "tests/support/data.h"

namespace rc1000::test {
namespace {

class AesDatapath : public testing::Test {
 protected:
  AesDatapath() {
    ports.reset = 1;
    rtl.clock(ports, 1);
    ports.reset = 0;
  }

  void load(const Bytes& key, const Bytes& counter) {
    std::ranges::copy(key, ports.key);
    ports.key_size = RC1000_KEY_SIZE(key.size());
    ports.key_valid = 1;
    rtl.clock(ports, 1000);
    ASSERT_EQ(ports.key_taken, 1);
    ports.key_valid = 0;
    for (auto& lane : ports.counter) std::ranges::copy(counter, lane);
    ports.counter_load = 0xF;
    rtl.clock(ports, 1);
    ports.counter_load = 0;
  }

  // Runs until a handshake on lane 0, and returns the number of clock edges that were run.
  std::uint64_t stream() {
    ports.in_valid = ports.out_ready = 1;
    return rtl.clock(ports, 1000);
  }

  fpga::Instance rtl{fpga::load_design(RC1000_AES_DESIGN)};
  rc1000_datapath_ports ports{};
};

// FIPS 197, appendix C. With a counter of the plaintext and zero data, the output is the
// ciphertext.
struct Example {
  const char* key;
  const char* ciphertext;
  unsigned cycles;
  unsigned key_cycles;
};
constexpr Example kExamples[] = {
    {"000102030405060708090a0b0c0d0e0f", "69c4e0d86a7b0430d8cdb78070b4c55a", 33, 45},
    {"000102030405060708090a0b0c0d0e0f1011121314151617", "dda97ca4864cdfe06eaf70a0ec0d7191", 39,
     53},
    {"000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f",
     "8ea2b7ca516745bfeafc49904b496089", 45, 61}};

TEST_F(AesDatapath, MatchesFips197ExamplesWithExpectedCyclesPerBlock) {
  for (const Example& example : kExamples) {
    load(hex(example.key), hex("00112233445566778899aabbccddeeff"));
    // Loading the counter overlapped one cycle of the key set-up, and the handshake adds one.
    EXPECT_EQ(stream(), example.key_cycles);
    for (int block = 0; block < 3; ++block) {
      ASSERT_EQ(ports.in_taken, 1);
      std::uint64_t cycles = stream();
      ASSERT_EQ(ports.out_given, 1);
      if (block == 0) {
        EXPECT_THAT(ports.out_data[0], testing::ElementsAreArray(hex(example.ciphertext)));
      }
      cycles += stream();
      EXPECT_EQ(cycles, example.cycles);
    }
    stream();
    ports.in_valid = 0;
  }
}

TEST_F(AesDatapath, LanesAreIndependentUnderRandomBackPressure) {
  constexpr std::size_t kBytes = 50 * 16;
  const Bytes key = noise(24, 1);
  const Bytes counter = hex("0123456789abcdeffffffffffffffff0");  // carries into the upper half
  load(key, counter);

  std::minstd_rand random(7);
  std::array<std::size_t, 4> sent{};
  std::array<Bytes, 4> received;
  const Bytes data = noise(4 * kBytes);
  for (int cycle = 0; cycle < 10000; ++cycle) {
    for (unsigned lane = 0; lane < 4; ++lane) {
      if (sent[lane] == kBytes || random() % 8 != 0) continue;
      ports.in_valid |= 1U << lane;
      std::copy_n(&data[lane * kBytes + sent[lane]], 16, ports.in_data[lane]);
    }
    ports.out_ready = random() >> 4 & random() >> 8 & 0xF;
    rtl.clock(ports, 1);
    ports.in_valid &= ~ports.in_taken;
    for (unsigned lane = 0; lane < 4; ++lane) {
      if ((ports.in_taken >> lane & 1) != 0) sent[lane] += 16;
      if ((ports.out_given >> lane & 1) != 0) {
        std::ranges::copy(ports.out_data[lane], std::back_inserter(received[lane]));
      }
    }
  }
  for (unsigned lane = 0; lane < 4; ++lane) {
    EXPECT_EQ(received[lane], openssl_ctr(key, counter, part(data, lane * kBytes, kBytes)));
  }
}

TEST_F(AesDatapath, AcceptsNoDataBeforeKeyIsLoaded) {
  EXPECT_EQ(stream(), 1000);
  EXPECT_EQ(ports.in_taken, 0);
}

TEST_F(AesDatapath, KeyChangeDuringBlockFailsAssertion) {
  load(noise(16), noise(16));
  stream();
  load(noise(16, 2), noise(16));
  stream();
  ASSERT_NE(rtl.error(), nullptr);
  EXPECT_THAT(rtl.error(), testing::HasSubstr("the key changed during a block"));
}

// Records what a design reports of one 128-bit signal.
struct Probe {
  std::string watched;
  std::map<std::string, std::uint32_t> widths;
  std::uint32_t id = UINT32_MAX;
  std::uint64_t cycle = 0;
  std::uint32_t clock = 0;
  std::map<std::uint64_t, Bytes> values;  // by the cycle whose rising edge set them

  rc1000_signal_sink sink() {
    return {this,
            [](void* context, std::uint32_t id, const char* path, std::uint32_t bits) {
              auto& probe = *static_cast<Probe*>(context);
              probe.widths[path] = bits;
              if (path == probe.watched) probe.id = id;
            },
            [](void* context, std::uint64_t cycle, std::uint32_t clock) {
              static_cast<Probe*>(context)->cycle = cycle;
              static_cast<Probe*>(context)->clock = clock;
            },
            [](void* context, std::uint32_t id, const std::uint32_t* words) {
              auto& probe = *static_cast<Probe*>(context);
              if (id != probe.id || probe.clock == 0) return;
              const auto* bytes = reinterpret_cast<const std::uint8_t*>(words);
              probe.values[probe.cycle] =
                  Bytes(std::reverse_iterator(bytes + 16), std::reverse_iterator(bytes));
            }};
  }
};

TEST_F(AesDatapath, SignalSinkReceivesInternalSignalsAtCorrectCycles) {
  // FIPS 197, appendix B. Watching starts in mid-run, just after the block is accepted.
  load(hex("2b7e151628aed2a6abf7158809cf4f3c"), hex("3243f6a8885a308d313198a2e0370734"));
  stream();
  Probe probe{"aes_datapath.g_lane[0].u_core.state_q"};
  const rc1000_signal_sink sink = probe.sink();
  rtl.watch(&sink);
  stream();

  EXPECT_EQ(probe.widths["aes_datapath.clk_i"], 1);
  EXPECT_EQ(probe.widths["aes_datapath.g_lane[3].u_core.round_q"], 4);
  EXPECT_EQ(probe.widths["aes_datapath.u_key_schedule.window_q"], 256);
  EXPECT_EQ(probe.values[0], hex("193de3bea0f4e22b9ac68d2ae9f84808"));   // start of round 1
  EXPECT_EQ(probe.values[1], hex("d4bf5d30e0b452aeb84111f11e2798e5"));   // after ShiftRows
  EXPECT_EQ(probe.values[2], hex("046681e5e0cb199a48f8d37a2806264c"));   // after MixColumns
  EXPECT_EQ(probe.values[3], hex("a49c7ff2689f352b6b5bea43026a5049"));   // start of round 2
  EXPECT_EQ(probe.values[30], hex("3925841d02dc09fbdc118597196a0b32"));  // the output

  rtl.watch(nullptr);
  probe.values.clear();
  probe.clock = 0;
  stream();
  EXPECT_TRUE(probe.values.empty());
  rtl.watch(&sink);
  stream();
  EXPECT_EQ(probe.values.size(), 30);  // every cycle but the last round's unused Mix, and Done
}

}  // namespace
}  // namespace rc1000::test
