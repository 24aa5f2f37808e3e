// Every AES known answer in the folder that RC1000_VECTORS names: NIST's .rsp files, RFC 3686's,
// and Crypto++'s aes.txt. An ECB answer is run as counter mode, with the plaintext as the counter.
#include <filesystem>
#include <fstream>

#include "tests/support/datapaths.h"
#include "tests/support/rig.h"

namespace rc1000::test {
namespace {

struct Answer {
  Bytes key, counter, input, output;
};
using Fields = std::map<std::string, std::string>;

// "r11 <hex>" repeats it.
Bytes value_of(std::string text) {
  std::size_t repeats = 1;
  if (text.starts_with('r')) {
    repeats = std::stoi(text.substr(1));
    text.erase(0, text.find(' '));
  }
  std::erase(text, ' ');
  std::string digits;
  while (repeats-- > 0) digits += text;
  return hex(digits);
}

void add_answer(std::vector<Answer>& answers, Fields& fields, bool ecb) {
  const Bytes key = value_of(fields["KEY"]);
  const Bytes plaintext = value_of(fields["PLAINTEXT"]);
  const Bytes ciphertext = value_of(fields["CIPHERTEXT"]);
  if (!ecb) answers.push_back({key, value_of(fields["IV"]), plaintext, ciphertext});
  for (std::size_t at = 0; ecb && at < plaintext.size(); at += 16) {
    answers.push_back({key, part(plaintext, at, 16), Bytes(16), part(ciphertext, at, 16)});
  }
}

std::vector<Answer> read_answers(const std::filesystem::path& path) {
  std::vector<Answer> answers;
  Fields fields;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::erase(line, '\r');
    const std::size_t split = line.find_first_of("=:");
    if (line.starts_with('#') || split == std::string::npos) continue;
    std::string name = line.substr(0, split);
    std::erase(name, ' ');
    std::ranges::transform(name, name.begin(), [](char c) { return std::toupper(c); });
    fields[name] = line.substr(std::min(line.find_first_not_of(' ', split + 1), line.size()));

    if (name == "TEST" && (fields["NAME"] == "AES/ECB" || fields["NAME"] == "AES/CTR")) {
      add_answer(answers, fields, fields["NAME"] == "AES/ECB");
    } else if (fields.contains("COUNT") && fields.contains("PLAINTEXT") &&
               fields.contains("CIPHERTEXT")) {
      add_answer(answers, fields, !fields.contains("IV"));
      fields.clear();
    }
  }
  return answers;
}

class Vectors : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override {
    const char* folder = std::getenv("RC1000_VECTORS");
    if (folder == nullptr) GTEST_SKIP() << "set RC1000_VECTORS to a folder that has aes/ in it";
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(folder + std::string("/aes"))) {
      if (!entry.is_regular_file()) continue;
      const std::vector<Answer> read = read_answers(entry.path());
      EXPECT_FALSE(read.empty()) << entry.path();
      answers_.insert(answers_.end(), read.begin(), read.end());
    }
  }

  void expect_every_answer(Rig& rig, Kind kind) {
    ASSERT_FALSE(answers_.empty());
    for (const Answer& answer : answers_) {
      ASSERT_EQ(rig.crypt(kind, answer.input, answer.key, answer.counter).output, answer.output);
    }
    std::cout << answers_.size() << " answers\n";
  }

  std::vector<Answer> answers_;
};

class DeviceVectors : public Vectors {};

TEST_F(DeviceVectors, TheGpuAndTheCpuGiveEveryPublishedAnswer) {
  Rig rig;
  for (const Kind kind : {Kind::kGpu, Kind::kCpu}) expect_every_answer(rig, kind);
}

TEST_P(Vectors, ItGivesEveryPublishedAnswerForItsKeySizesAtEveryFidelity) {
  const std::vector<unsigned> sizes = platform::key_bits(*platform::open_design(GetParam()));
  std::erase_if(answers_, [&sizes](const Answer& answer) {
    return std::ranges::count(sizes, 8 * answer.key.size()) == 0;
  });
  for (const std::string fidelity : {"fast", "cycle", "pin"}) {
    Rig rig("fpga.design=" + GetParam() + ",simulation.fidelity=" + fidelity);
    expect_every_answer(rig, Kind::kFpga);
  }
}

INSTANTIATE_TEST_SUITE_P(Designs, Vectors, testing::ValuesIn(shipped_datapaths()),
                         named_after_design);

}  // namespace
}  // namespace rc1000::test
