// Reads the published known answers in the folder that RC1000_VECTORS names: NIST's .rsp files, RFC
// 3686's, and Crypto++'s .txt and .dat. An ECB answer is converted to counter mode: with the
// plaintext as the counter and zeros as the input, the output is the ECB ciphertext.
#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>
#include <map>

#include "tests/support/data.h"

namespace rc1000::test {

struct Answer {
  Bytes key, counter, input, output;
  std::string monte_carlo;  // "EncryptionMCT" or "DecryptionMCT", if it is the end of such a chain
};
using Fields = std::map<std::string, std::string>;

// Parses a hex value. Crypto++'s form "r11 <hex>" means 11 repetitions.
inline Bytes value_of(std::string text) {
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

inline void add_answer(std::vector<Answer>& answers, Fields& fields, bool ecb) {
  const Bytes key = value_of(fields["KEY"]);
  const Bytes plaintext = value_of(fields["PLAINTEXT"]);
  const Bytes ciphertext = value_of(fields["CIPHERTEXT"]);
  if (!ecb) answers.push_back({key, value_of(fields["IV"]), plaintext, ciphertext});
  for (std::size_t at = 0; ecb && at < plaintext.size(); at += 16) {
    answers.push_back({key, part(plaintext, at, 16), Bytes(16), part(ciphertext, at, 16)});
  }
}

// Reads a file that is a sequence of (key, plaintext, ciphertext).
inline std::vector<Answer> read_triples(const std::filesystem::path& path) {
  std::vector<Answer> answers;
  std::ifstream file(path);
  for (Fields fields; file >> fields["KEY"] >> fields["PLAINTEXT"] >> fields["CIPHERTEXT"];) {
    add_answer(answers, fields, true);
  }
  return answers;
}

inline std::vector<Answer> read_answers(const std::filesystem::path& path) {
  if (path.extension() == ".dat") return read_triples(path);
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

    if (name == "TEST" && (fields["NAME"].ends_with("/ECB") || fields["NAME"] == "AES/CTR")) {
      add_answer(answers, fields, fields["NAME"].ends_with("/ECB"));
      if (fields["TEST"].ends_with("MCT")) answers.back().monte_carlo = fields["TEST"];
    } else if (fields.contains("COUNT") && fields.contains("PLAINTEXT") &&
               fields.contains("CIPHERTEXT")) {
      add_answer(answers, fields, !fields.contains("IV"));
      fields.clear();
    }
  }
  return answers;
}

inline bool has_vectors() {
  return std::getenv("RC1000_VECTORS") != nullptr;
}
inline constexpr const char* kHowToGiveVectors =
    "set RC1000_VECTORS to a folder that has aes/ and finalists/ in it";

// All of aes/, or the files of finalists/ that begin with the cipher's name.
inline std::vector<Answer> published_answers(const std::string& cipher) {
  const char* root = std::getenv("RC1000_VECTORS");
  const std::filesystem::path folder = root != nullptr ? root : "";
  const bool aes = cipher == "aes";
  std::vector<Answer> answers;
  for (const auto& entry :
       std::filesystem::recursive_directory_iterator(folder / (aes ? "aes" : "finalists"))) {
    if (!entry.is_regular_file() || !(aes || entry.path().filename().string().starts_with(cipher)))
      continue;
    const std::vector<Answer> read = read_answers(entry.path());
    EXPECT_FALSE(read.empty()) << entry.path();
    answers.insert(answers.end(), read.begin(), read.end());
  }
  return answers;
}

}  // namespace rc1000::test
