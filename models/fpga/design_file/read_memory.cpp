// Implements $readmemh and $readmemb: finds and checks the data file, and passes it to Verilator.
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cctype>
#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <sstream>

#include "models/fpga/design_file/model_hooks.h"
#include "models/fpga/design_file/source_facts.h"

#undef VL_READMEM_N

namespace rc1000::design_file {
namespace {

std::string memory_file_text(const std::string& name) {
  if (const std::ifstream file(name, std::ios::binary); file) {
    if (std::filesystem::is_directory(name))
      throw RtlStop("$readmem cannot read " + name + ": it is a folder");
    std::ostringstream text;
    text << file.rdbuf();
    return text.str();
  }
  const int error = errno;
  const auto& files = source_facts.memory_files;
  const auto built_in = std::ranges::find(files, name, &SourceFacts::File::name);
  if (error == ENOENT && built_in != files.end()) return std::string(built_in->contents);
  throw RtlStop("$readmem cannot read " + name + ": " + std::strerror(error) +
                ". Put it in the working directory. A file is built into the design only if it is "
                "beside the sources and its whole name is one string literal in the RTL");
}

// Detects errors in a $readmem file that Verilator would accept silently, loading wrong contents.
class MemoryFileCheck {
 public:
  MemoryFileCheck(const std::string& name, bool is_hex, int word_bits)
      : name_(name), is_hex_(is_hex), word_bits_(word_bits) {}

  // `text` ends with a newline.
  void run(std::string_view text, QData expected_words) {
    while (!text.empty()) {
      const std::string_view token = text.substr(0, token_length(text));
      if (token.starts_with('@')) {
        has_addresses_ = true;
      } else if (std::isalnum(static_cast<unsigned char>(token[0])) != 0) {
        check_word(token);
      }
      line_ += std::ranges::count(token, '\n');
      text.remove_prefix(token.size());
    }
    if (words_ == 0) throw RtlStop("$readmem finds no data in " + name_);
    if (has_addresses_ || words_ >= expected_words) return;
    line_ = 1;
    warn("the file has " + std::to_string(words_) + " of the memory's " +
         std::to_string(expected_words) + " words; if that is intended, start it with an @address");
  }

 private:
  std::size_t token_length(std::string_view text) const {
    if (text.starts_with("//") || text.starts_with('#')) return text.find('\n');
    if (text.starts_with("/*")) {
      const std::size_t end = text.find("*/", 2);
      if (end == std::string_view::npos) fail("this comment is never closed");
      return end + 2;
    }
    return std::max<std::size_t>(1, text.find_first_of(" \t\n\f/#"));
  }

  void check_word(std::string_view word) {
    ++words_;
    const std::string_view digits = is_hex_ ? "0123456789abcdefABCDEFxXzZ_" : "01xXzZ_";
    if (word.find_first_not_of(digits) != std::string_view::npos) {
      fail(std::string(word.substr(0, 40)) + (is_hex_ ? " is not hexadecimal" : " is not binary"));
    }
    int bits = 0;
    for (const char digit : word) {
      if (digit == '_') continue;
      unsigned value = 0;  // stays 0 for the digits x and z
      std::from_chars(&digit, &digit + 1, value, 16);
      bits = bits == 0 ? static_cast<int>(std::bit_width(value)) : bits + (is_hex_ ? 4 : 1);
    }
    if (bits <= word_bits_ || std::exchange(has_wide_word_, true)) return;
    warn(std::string(word) + " is truncated to the memory's " + std::to_string(word_bits_) +
         " bits");
  }

  [[noreturn]] void fail(const std::string& reason) const {
    throw RtlStop(name_ + ":" + std::to_string(line_) + ": $readmem: " + reason);
  }
  void warn(const std::string& reason) const {
    VL_PRINTF("%%Warning: %s:%ld: $readmem: %s\n", name_.c_str(), line_, reason.c_str());
  }

  const std::string& name_;
  bool is_hex_;
  int word_bits_;
  long line_ = 1;
  QData words_ = 0;
  bool has_addresses_ = false;
  bool has_wide_word_ = false;
};

}  // namespace

// Verilator drops the last word unless white space follows it, rejects a byte-order mark, and does
// not end a comment at a carriage return. So this function passes a corrected copy of the file to
// Verilator.
void read_memory(bool hex, int bits, QData depth, int array_lsb, const std::string& name,
                 void* memory, QData start, QData end) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  std::string text = memory_file_text(name) + "\n";
  if (text.starts_with(kByteOrderMark)) text.erase(0, kByteOrderMark.size());
  for (std::size_t i = 0; i + 1 < text.size(); ++i) {
    if (text[i] == '\r') text[i] = text[i + 1] == '\n' ? ' ' : '\n';
  }
  const QData first = std::max<QData>(start, array_lsb);
  const QData last = std::min<QData>(end, array_lsb + depth - 1);
  MemoryFileCheck(name, hex, bits).run(text, last >= first ? last - first + 1 : 0);

  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> copy(
      fdopen(memfd_create("readmem", MFD_CLOEXEC), "w"), std::fclose);
  if (!copy || std::fwrite(text.data(), 1, text.size(), copy.get()) != text.size() ||
      std::fflush(copy.get()) != 0) {
    throw RtlStop("$readmem cannot make a copy of " + name + ": " + std::strerror(errno));
  }
  const std::string path = "/proc/self/fd/" + std::to_string(fileno(copy.get()));
  if (RtlContext::current != nullptr) RtlContext::current->memory_file = {path, name};
  VL_READMEM_N(hex, bits, depth, array_lsb, path, memory, start, end);
}

}  // namespace rc1000::design_file
