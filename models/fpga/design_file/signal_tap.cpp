// Parses the text from Verilator's VCD writer into signal declarations and value changes.
#include "models/fpga/design_file/signal_tap.h"

#include <algorithm>
#include <charconv>
#include <cstdio>
#include <cstring>
#include <sstream>

namespace rc1000::design_file {
namespace {

std::string path_component(const std::string& name) {
  return name.find('.') != std::string::npos && name[0] != '\\' ? "\\" + name + " " : name;
}

// A code is a number in base 94, with its least significant digit first and no digit for zero.
std::size_t number_of(std::string_view code) {
  constexpr std::size_t kPrintableCharacters = 94;
  std::size_t number = 0;
  for (std::size_t i = code.size(); i-- > 0;)
    number = number * kPrintableCharacters + (code[i] - ' ');
  return number;
}

// The value of at most 32 binary digits. One multiplication gathers the low bits of eight digits.
std::uint32_t word_of(std::string_view digits) {
  std::uint32_t word = 0;
  for (std::uint64_t eight = 0; digits.size() >= sizeof eight; digits.remove_prefix(sizeof eight)) {
    std::memcpy(&eight, digits.data(), sizeof eight);
    word = word << 8 | (eight & 0x0101010101010101) * 0x8040201008040201 >> 56;
  }
  for (const char digit : digits) word = word << 1 | (digit & 1U);
  return word;
}

}  // namespace

void SignalTap::sample(std::uint64_t when, std::uint32_t clock) {
  sink_.instant(sink_.context, when, clock);
  dump();
}

void SignalTap::dump() {
  writer_.dump(dumps_++);
  writer_.flush();
}

ssize_t SignalTap::write(const char* text, ssize_t length) {
  unparsed_.append(text, length);
  std::size_t start = 0;
  for (std::size_t end = 0; (end = unparsed_.find('\n', start)) != std::string::npos;
       start = end + 1) {
    read_line(std::string_view(unparsed_).substr(start, end - start));
  }
  unparsed_.erase(0, start);
  return length;
}

void SignalTap::read_line(std::string_view line) {
  if (line.empty()) return;
  if (line[0] == '0' || line[0] == '1') {
    change(line.substr(0, 1), line.substr(1));
  } else if (line[0] == 'b') {
    const std::size_t space = line.rfind(' ');
    change(line.substr(1, space - 1), line.substr(space + 1));
  } else if (line[0] == 'r') {
    const std::size_t space = line.find(' ');
    double value = 0;
    std::from_chars(line.data() + 1, line.data() + space, value);
    change(value, line.substr(space + 1));
  } else if (line[0] == ' ' || line[0] == '$') {
    read_declaration(std::string(line));
  }
}

void SignalTap::read_declaration(const std::string& line) {
  std::istringstream words(line);
  std::string keyword;
  std::string type;
  std::string name;
  words >> keyword >> type;
  if (keyword == "$scope") {
    words >> name;
    scopes_.push_back(path_component(name));
  } else if (keyword == "$upscope") {
    scopes_.pop_back();
  } else if (keyword == "$var" && scopes_.size() > 1) {
    // The outermost scope is Verilator's wrapper, which only repeats the ports.
    std::uint32_t bits = 0;
    std::string code;
    std::string range;
    words >> bits >> code >> name >> range;
    rc1000_signal declared{.bits = bits, .is_real = type.starts_with("real")};
    if (declared.is_real != 0 && sink_.declare_signal == nullptr) return;
    declared.has_range =
        std::sscanf(range.c_str(), "[%d:%d]", &declared.left, &declared.right) == 2;
    std::string path;
    for (std::size_t level = 1; level < scopes_.size(); ++level) path += scopes_[level] + ".";
    path += path_component(name);
    declared.path = path.c_str();
    signals_.resize(std::max(signals_.size(), number_of(code) + 1));
    words_.resize(std::max<std::size_t>(words_.size(), bits / 32 + 2));
    Signal& signal = signals_[number_of(code)];
    if (signal.bits == 0) signal = {next_id_++, bits};
    declared.id = signal.id;
    if (sink_.declare_signal != nullptr) return sink_.declare_signal(sink_.context, &declared);
    sink_.declare(sink_.context, declared.id, declared.path, bits);
  }
}

const SignalTap::Signal* SignalTap::find(std::string_view code) const {
  const std::size_t number = number_of(code);
  return number < signals_.size() && signals_[number].bits != 0 ? &signals_[number] : nullptr;
}

void SignalTap::change(double value, std::string_view code) {
  const Signal* signal = find(code);
  if (signal == nullptr) return;
  std::memcpy(words_.data(), &value, sizeof value);
  sink_.change(sink_.context, signal->id, words_.data());
}

void SignalTap::change(std::string_view digits, std::string_view code) {
  const Signal* signal = find(code);
  if (signal == nullptr) return;
  for (std::uint32_t word = 0; 32 * word < signal->bits; ++word) {
    const std::size_t count = std::min<std::size_t>(digits.size(), 32);
    words_[word] = word_of({digits.data() + digits.size() - count, count});
    digits.remove_suffix(count);
  }
  sink_.change(sink_.context, signal->id, words_.data());
}

}  // namespace rc1000::design_file
