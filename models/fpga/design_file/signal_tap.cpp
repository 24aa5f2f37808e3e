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
    const std::size_t space = line.find(' ');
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
    const auto next_id = static_cast<std::uint32_t>(signals_.size());
    path += path_component(name);
    declared.path = path.c_str();
    declared.id = signals_.try_emplace(code, Signal{next_id, bits}).first->second.id;
    if (sink_.declare_signal != nullptr) return sink_.declare_signal(sink_.context, &declared);
    sink_.declare(sink_.context, declared.id, declared.path, bits);
  }
}

void SignalTap::change(double value, std::string_view code) {
  const auto found = signals_.find(std::string(code));
  if (found == signals_.end()) return;
  words_.resize(2);
  std::memcpy(words_.data(), &value, sizeof value);
  sink_.change(sink_.context, found->second.id, words_.data());
}

void SignalTap::change(std::string_view digits, std::string_view code) {
  const auto found = signals_.find(std::string(code));
  if (found == signals_.end()) return;
  const Signal& signal = found->second;
  words_.assign((signal.bits + 31) / 32, 0);
  for (std::size_t bit = 0; bit < std::min<std::size_t>(digits.size(), signal.bits); ++bit) {
    words_[bit / 32] |= (digits[digits.size() - 1 - bit] & 1U) << (bit % 32);
  }
  sink_.change(sink_.context, signal.id, words_.data());
}

}  // namespace rc1000::design_file
