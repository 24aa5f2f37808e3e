#include "models/fpga/design_file/signal_tap.h"

#include <algorithm>
#include <sstream>

namespace rc1000::design_file {

void SignalTap::sample(std::uint64_t when, std::uint32_t clock) {
  sink_.instant(sink_.context, when, clock);
  dump();
}

void SignalTap::dump() {
  writer_.dump(dumps_++);
  writer_.flush();
}

ssize_t SignalTap::write(const char* text, ssize_t length) {
  unread_.append(text, length);
  std::size_t start = 0;
  for (std::size_t end = 0; (end = unread_.find('\n', start)) != std::string::npos;
       start = end + 1) {
    read_line(std::string_view(unread_).substr(start, end - start));
  }
  unread_.erase(0, start);
  return length;
}

void SignalTap::read_line(std::string_view line) {
  if (line.empty()) return;
  if (line[0] == '0' || line[0] == '1') {
    change(line.substr(0, 1), line.substr(1));
  } else if (line[0] == 'b') {
    const std::size_t space = line.find(' ');
    change(line.substr(1, space - 1), line.substr(space + 1));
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
    scopes_.push_back(name);
  } else if (keyword == "$upscope") {
    scopes_.pop_back();
  } else if (keyword == "$var" && type != "real" && scopes_.size() > 1) {
    // The outermost scope is Verilator's wrapper, which only repeats the ports.
    std::uint32_t bits = 0;
    std::string code;
    words >> bits >> code >> name;
    std::string path;
    for (std::size_t level = 1; level < scopes_.size(); ++level) path += scopes_[level] + ".";
    const auto next_id = static_cast<std::uint32_t>(signals_.size());
    const Signal& signal = signals_.try_emplace(code, Signal{next_id, bits}).first->second;
    sink_.declare(sink_.context, signal.id, (path + name).c_str(), bits);
  }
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
