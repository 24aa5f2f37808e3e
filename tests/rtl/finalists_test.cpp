// Tests of the RTL of the five AES finalists: outputs, cycle counts, and independence from the
// previous key.
#include "models/fpga/logic/design.h"
#include "tests/support/answers.h"
#include "tests/support/ciphers.h"
#include "tests/support/datapaths.h"

namespace rc1000::test {
namespace {

// One lane, through the design ABI.
class FinalistCore {
 public:
  explicit FinalistCore(const std::string& name) : design_(platform::open_design(name)) { reset(); }

  void reset() {
    rc1000_datapath_ports ports{.reset = 1};
    rtl_.clock(ports, 1);
  }

  // Whether the core accepts or outputs a block within these cycles.
  bool has_handshake_within(std::uint64_t cycles) {
    rc1000_datapath_ports ports{.in_valid = 1, .out_ready = 1};
    rtl_.clock(ports, cycles);
    return (ports.in_taken | ports.out_given) != 0;
  }

  void wait(std::uint64_t cycles) {
    rc1000_datapath_ports ports{};
    if (cycles > 0) rtl_.clock(ports, cycles);
  }

  // The unused bits of key_i are random, because the RTL shell does not zero them. `block` becomes
  // the counter.
  void load(const Bytes& key, const Bytes& block) {
    set_counter(block);
    rc1000_datapath_ports ports{.key_valid = 1,
                                .key_size = static_cast<std::uint8_t>(RC1000_KEY_SIZE(key.size()))};
    std::ranges::copy(noise(32, key[0] + 1), ports.key);
    std::ranges::copy(key, ports.key);
    rtl_.clock(ports, 1);
    ASSERT_EQ(ports.key_taken, 1);
  }

  void set_counter(const Bytes& block) {
    rc1000_datapath_ports ports{.counter_load = 1};
    std::ranges::copy(block, ports.counter[0]);
    rtl_.clock(ports, 1);
  }

  // Returns the encrypted counter block. Stores the cycles until the core accepted the input, and
  // from then until it output the result.
  Bytes encrypt() {
    rc1000_datapath_ports ports{.in_valid = 1};
    cycles_to_take = rtl_.clock(ports, 1000);
    ports = {.out_ready = 1};
    cycles_to_give = rtl_.clock(ports, 1000);
    return {std::begin(ports.out_data[0]), std::end(ports.out_data[0])};
  }

  // Loads the key, and compares the first block with the reference.
  bool is_right_for(const Bytes& key, const Bytes& block) {
    load(key, block);
    return encrypt() == expected_ctr(design_->cipher, key, block, Bytes(16));
  }

  std::uint64_t cycles_to_take = 0;
  std::uint64_t cycles_to_give = 0;

 private:
  fpga::Design design_;
  fpga::Instance rtl_{design_};
};

struct FinalistFacts {
  const char* key;
  const char* plaintext;
  const char* ciphertext;
  unsigned rounds;
  unsigned key_setup;
};

// The answers are from FIPS 197 and Crypto++'s test data. The paper implies key set-ups of 2, 3 and
// 4 cycles for the last three ciphers. For MARS and RC6, the set-up is the edge at which a pair of
// key words is stored, minus the number of edges from a block's entry until it needs that pair.
const FinalistFacts& facts_of(const std::string& finalist) {
  static const std::map<std::string, FinalistFacts> kFacts = {
      {"mars",
       {"86edf4da31824cabef6a4637c40b0bab", "4df955ad5b398d66408d620a2b27e1a9",
        "a4b737340ae6d2cafd930ba97d86129f", 32, 4 * (1 + 60 / 4) + 2 - 21}},
      {"rc6",
       {"0123456789abcdef0112233445566778", "02132435465768798a9bacbdcedfe0f1",
        "524e192f4715c6231f51f6367ea43f18", 20, 132 / 2 - 19}},
      {"rijndael",
       {"000102030405060708090a0b0c0d0e0f", "00112233445566778899aabbccddeeff",
        "69c4e0d86a7b0430d8cdb78070b4c55a", 10, 1}},
      {"serpent",
       {"ffeeddccbbaa99887766554433221100", "1032547698badcfeefcdab8967452301",
        "d5baa00a4bb9d8a7c981c8dc90d89d92", 32, 2}},
      {"twofish",
       {"9f589f5cf6122c32b6bfec2f2ae8c35a", "d491db16e7b1c39e86cb086b789f5419",
        "019f9809de1711858faac3a3ba20fbc3", 16, 4}}};
  return kFacts.at(finalist);
}

class Finalist : public testing::TestWithParam<std::string> {
 protected:
  Bytes random_bytes(std::size_t bytes) {
    Bytes result(bytes);
    for (std::uint8_t& byte : result) byte = static_cast<std::uint8_t>(random_());
    return result;
  }

  // More cycles than the key set-up of any of the five.
  static constexpr unsigned kMaxKeySetupCycles = 100;

  FinalistCore core_{GetParam()};
  const FinalistFacts& facts_ = facts_of(GetParam());
  std::mt19937 random_{1};
};

TEST_P(Finalist, MatchesPublishedTestVector) {
  core_.load(hex(facts_.key), hex(facts_.plaintext));
  EXPECT_EQ(core_.encrypt(), hex(facts_.ciphertext));
}

TEST_P(Finalist, MatchesReferenceFor1000RandomKeysOfEachSize) {
  for (const std::size_t bytes : {16, 24, 32}) {
    for (unsigned i = 0; i < 1000; ++i) {
      ASSERT_TRUE(core_.is_right_for(random_bytes(bytes), random_bytes(16)))
          << bytes << " bytes, key " << i;
    }
  }
}

TEST_P(Finalist, ConcurrentKeyExpansionNeverStallsFirstBlock) {
  for (const std::size_t bytes : {16, 24, 32}) {
    ASSERT_TRUE(core_.is_right_for(random_bytes(bytes), random_bytes(16)));
    EXPECT_EQ(core_.cycles_to_take, facts_.key_setup);
    EXPECT_EQ(core_.cycles_to_give, GetParam() == "rijndael" ? bytes / 4 + 6 : facts_.rounds);
  }
}

TEST_P(Finalist, NewKeyReplacesOldKeyAtAnyStepOfExpansion) {
  for (unsigned cycles = 0; cycles < kMaxKeySetupCycles; ++cycles) {
    for (const std::size_t bytes : {16, 24, 32}) {
      core_.load(random_bytes(32), random_bytes(16));
      core_.wait(cycles);
      ASSERT_TRUE(core_.is_right_for(random_bytes(bytes), random_bytes(16)))
          << cycles << ", " << bytes;
    }
  }
}

TEST_P(Finalist, ResetDiscardsKeyAtAnyStepOfExpansion) {
  for (unsigned cycles = 0; cycles < kMaxKeySetupCycles; ++cycles) {
    for (const std::size_t bytes : {16, 24, 32}) {
      core_.load(random_bytes(32), random_bytes(16));
      core_.wait(cycles);
      core_.reset();
      ASSERT_FALSE(core_.has_handshake_within(2 * kMaxKeySetupCycles)) << cycles;
      ASSERT_TRUE(core_.is_right_for(random_bytes(bytes), random_bytes(16)))
          << cycles << ", " << bytes;
    }
  }
}

TEST_P(Finalist, BlockCanFollowKeyAfterAnyNumberOfIdleCycles) {
  const unsigned cipher = platform::open_design(GetParam())->cipher;
  for (unsigned cycles = 0; cycles < kMaxKeySetupCycles; ++cycles) {
    const Bytes key = random_bytes(16);
    const Bytes block = random_bytes(16);
    core_.load(key, block);
    core_.wait(cycles);
    ASSERT_EQ(core_.encrypt(), expected_ctr(cipher, key, block, Bytes(16))) << cycles;
  }
}

INSTANTIATE_TEST_SUITE_P(Rtl, Finalist, testing::ValuesIn(finalists()), named_after_design);

// 400 chains of 10,000 blocks, each with a key derived from the end of the previous chain. Crypto++
// runs them in the test's direction. The RTL only encrypts, so it runs each from its plaintext.
void expect_monte_carlo(FinalistCore& core, const Answer& answer) {
  constexpr int kChain = 10'000;
  const bool encrypts = answer.monte_carlo == "EncryptionMCT";
  Bytes key = answer.key;
  Bytes block = encrypts ? answer.counter : answer.output;
  for (int chain = 0; chain < 400; ++chain) {
    const CryptoPP::MARS::Encryption forwards(key.data(), key.size());
    const CryptoPP::MARS::Decryption backwards(key.data(), key.size());
    const Bytes start = block;
    Bytes last_two;
    for (int i = 0; i < kChain; ++i) {
      encrypts ? forwards.ProcessBlock(block.data()) : backwards.ProcessBlock(block.data());
      if (i >= kChain - 2) last_two.insert(last_two.end(), block.begin(), block.end());
    }
    Bytes ours = encrypts ? start : block;
    core.load(key, ours);
    for (int i = 0; i < kChain; ++i) core.set_counter(ours = core.encrypt());
    ASSERT_EQ(ours, encrypts ? block : start) << chain;
    for (std::size_t i = 0; i < key.size(); ++i) key[i] ^= last_two[32 - key.size() + i];
  }
  EXPECT_EQ(block, encrypts ? answer.output : answer.counter);
}

TEST(SlowMars, MatchesPublishedMonteCarloVectors) {
  if (!has_vectors()) GTEST_SKIP() << kHowToGiveVectors;
  std::vector<Answer> answers = published_answers("mars");
  std::erase_if(answers, [](const Answer& answer) { return answer.monte_carlo.empty(); });
  ASSERT_FALSE(answers.empty());
  FinalistCore core("mars");
  for (const Answer& answer : answers) expect_monte_carlo(core, answer);
  std::cout << answers.size() << " answers\n";
}

}  // namespace
}  // namespace rc1000::test
