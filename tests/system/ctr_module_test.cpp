// The full AES-CTR module on the board. The streams are built here from literal bytes,
// independently of the public header.
#include <cstring>

#include "tests/support/card.h"

namespace rc1000::test {
namespace {

Bytes operator+(Bytes first, const Bytes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Bytes segment(std::uint8_t first_byte, Bytes data) {
  const Bytes header = {first_byte, 0, static_cast<std::uint8_t>(data.size() >> 8),
                        static_cast<std::uint8_t>(data.size())};
  data.resize((data.size() + 3) / 4 * 4);
  return header + data;
}

Bytes key_input(const Bytes& key) {
  return hex("c0000000") + segment(0x40, key);
}

class CtrModule : public testing::TestWithParam<const char*> {
 protected:
  void open(const std::string& settings = "") {
    card_.reset();
    card_.emplace("check.all=abort,check.leak=off," + settings);
    ASSERT_OK(rc1000_map_bar(card_->device, RC1000_CARD_BAR_SRAM, &sram_));
    ASSERT_OK(rc1000_load_design(card_->device, GetParam()));
  }

  void start(const Bytes& public_input, const Bytes& secret_input) {
    card_->take_banks(3);
    put(0, public_input);
    put(1, secret_input);
    Card::set(card_->board, RC1000_BOARD_BANK_RELEASE, 3);
    for (const std::size_t words : {public_input.size() / 4, secret_input.size() / 4}) {
      for (const unsigned shift : {0, 8, 16}) {
        await(RC1000_BOARD_FPGA_STATE_CONTROL_FULL, false);
        Card::set(card_->board, RC1000_BOARD_CONTROL, words >> shift & 0xFF);
      }
    }
  }

  void reset_after(rc1000_time time) {
    ASSERT_OK(rc1000_delay(card_->node(), time));
    for (const unsigned level : {RC1000_BOARD_FPGA_RESET_ASSERT, 0U}) {
      Card::set(card_->board, RC1000_BOARD_FPGA_RESET, level);
      ASSERT_OK(rc1000_delay(card_->node(), 100 * RC1000_US));
    }
  }

  // Runs the design on these streams, and returns its status byte: 0, or an error code.
  unsigned run(const Bytes& public_input, const Bytes& secret_input) {
    start(public_input, secret_input);
    await(RC1000_BOARD_FPGA_STATE_STATUS_FULL, true);
    return Card::get(card_->board, RC1000_BOARD_STATUS) & RC1000_BOARD_STATUS_DATA;
  }

  Bytes output(std::size_t bytes) {
    std::vector<std::uint32_t> words(bytes / 4);
    card_->take_banks(4);
    for (std::size_t i = 0; i < words.size(); ++i) {
      words[i] = Card::get(sram_, 2 * RC1000_CARD_BANK_BYTES + 4 * i);
    }
    Card::set(card_->board, RC1000_BOARD_BANK_RELEASE, 4);
    const auto* start = reinterpret_cast<const std::uint8_t*>(words.data());
    return {start, start + bytes};
  }

  void expect_random_messages_right(unsigned seed) {
    std::minstd_rand random(seed);
    Bytes secret, input, expected, key;
    for (std::uint8_t tag = 0; tag < 25; ++tag) {
      const bool decrypts = random() % 2 == 0;
      const bool new_key = tag == 0 || random() % 2 == 0;
      if (new_key) secret = secret + key_input(key = noise(16, random()));
      const Bytes iv = noise(12, random());
      const Bytes head =
          Bytes{static_cast<std::uint8_t>((decrypts ? 0xD0 : 0xE0) | new_key), 0, 7, tag} +
          segment(0x10, iv);
      input = input + head;
      expected = expected + head;

      const Bytes data = noise(random() % 4 == 0 ? random() % 5 : random() % 300, random());
      const Bytes result = openssl_ctr(key, iv + hex("00000001"), data);
      for (std::size_t at = 0, is_last = 0; is_last == 0;) {
        const std::size_t wanted = 16 * (random() % 6);
        const std::size_t count = std::min(wanted, data.size() - at);
        is_last = count < wanted ? 1 : 0;
        input = input + segment((decrypts ? 0x30 : 0x20) | is_last, part(data, at, count));
        expected = expected + segment((decrypts ? 0x20 : 0x30) | is_last, part(result, at, count));
        at += count;
      }
    }
    ASSERT_EQ(run(input, secret), 0);
    EXPECT_TRUE(output(expected.size()) == expected) << seed;
  }

 private:
  void put(unsigned bank, const Bytes& bytes) {
    for (std::size_t at = 0; at < bytes.size(); at += 4) {
      std::uint32_t word = 0;
      std::memcpy(&word, &bytes[at], sizeof word);
      Card::set(sram_, bank * RC1000_CARD_BANK_BYTES + at, word);
    }
  }

  void await(std::uint32_t flag, bool level) {
    const rc1000_time deadline = card_->now() + RC1000_S;
    while (((Card::get(card_->board, RC1000_BOARD_FPGA_STATE) & flag) != 0) != level) {
      ASSERT_LT(card_->now(), deadline);
      ASSERT_OK(rc1000_delay(card_->node(), 10 * RC1000_US));
    }
  }

  std::optional<Card> card_;
  rc1000_bar* sram_ = nullptr;
};

// A slow memory starves the inputs and stalls the output; a slow core lets every FIFO fill.
TEST_P(CtrModule, RandomMessagesInRandomSegmentsEqualOpenSslUnderAnyClocks) {
  unsigned seed = 0;
  for (const char* clocks :
       {"seed=1", "fpga.memory_clock=1MHz,fpga.core_clock=100MHz", "fpga.core_clock=900kHz",
        "fault.synchroniser_jitter=30%", "simulation.shortcuts=false"}) {
    open(clocks);
    for (int round = 0; round < 3; ++round) expect_random_messages_right(++seed);
  }
}

TEST_P(CtrModule, LongestSegmentMatchesOpenSsl) {
  const Bytes key = noise(16), iv = noise(12, 2), data = noise(65535, 3);
  const Bytes head = hex("e1000000") + segment(0x10, iv);
  const Bytes expected = head + segment(0x31, openssl_ctr(key, iv + hex("00000001"), data));
  open();
  ASSERT_EQ(run(head + segment(0x21, data), key_input(key)), 0);
  EXPECT_TRUE(output(expected.size()) == expected);
}

TEST_P(CtrModule, MalformedStreamsReturnErrorCodesAndNextRunSucceeds) {
  const Bytes key = key_input(noise(16));
  const Bytes encrypt = hex("e1000000");
  const Bytes head = encrypt + segment(0x10, noise(12));
  const Bytes good = head + segment(0x21, noise(40));
  const std::tuple<unsigned, Bytes, Bytes> cases[] = {
      {0, {}, {}},
      {0, good, key + hex("deadbeef")},  // a key that no message asks for
      {1, hex("21000000"), key},
      {1, good + hex("c0000000"), key},
      {2, encrypt + segment(0x10, noise(16)), key},
      {2, encrypt + segment(0x21, noise(12)), key},
      {3, head + segment(0x31, noise(16)), key},
      {4, head + segment(0x20, noise(20)) + segment(0x21, noise(4)), key},
      {5, hex("e0000000"), key},  // the key of the run before is gone
      {5, good + good, key},
      {5, good, part(key, 0, 20)},
      {6, good, hex("e0000000")},
      {6, good + good, key + key_input(noise(32))},
      {7, part(good, 0, 12), key},
      {7, part(good, 0, good.size() - 4), key},
      {7, head + segment(0x20, noise(16)), key}};
  open();
  unsigned number = 0;
  for (const auto& [answer, input, secret] : cases) {
    EXPECT_EQ(run(input, secret), answer) << "case " << number;
    expect_random_messages_right(++number);
  }
}

TEST_P(CtrModule, OutputContainsMessagesBeforeError) {
  const Bytes key = noise(16), iv = noise(12, 2), data = noise(70, 3);
  const Bytes head = hex("e1000000") + segment(0x10, iv);
  const Bytes expected = head + segment(0x31, openssl_ctr(key, iv + hex("00000001"), data));
  open();
  ASSERT_EQ(run(head + segment(0x21, data) + hex("00000000"), key_input(key)), 1);
  EXPECT_EQ(output(expected.size()), expected);
}

// The run would take 400 us or more.
TEST_P(CtrModule, ResetDuringRunClearsKeyAndNextRunSucceeds) {
  const Bytes input = hex("e1000000") + segment(0x10, noise(12)) + segment(0x21, noise(3200));
  open("fpga.core_clock=5MHz");
  for (unsigned seed = 0; seed < 12; ++seed) {
    start(input, key_input(noise(16)));
    reset_after(seed * seed * 2100 * RC1000_NS);
    EXPECT_EQ(run(hex("e0000000"), {}), 5);
    expect_random_messages_right(seed + 1);
  }
}

INSTANTIATE_TEST_SUITE_P(Designs, CtrModule,
                         testing::Values("aes-ctr-module", "aes-ctr-module-hls"),
                         [](const auto& info) { return info.index == 0 ? "Rtl" : "Hls"; });

}  // namespace
}  // namespace rc1000::test
