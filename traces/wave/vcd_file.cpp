// VCD (IEEE 1364, clause 18). Verilator's writer takes its signals only from a Verilated model.
#include <fmt/core.h>

#include <algorithm>

#include "traces/wave/wave_file.h"

namespace rc1000::traces {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 16;

// Returns a net's identifier code. It has only letters, so that no VCD reader can mistake it for a
// keyword or a time.
std::string code_of(std::uint32_t net) {
  constexpr std::string_view kLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
  std::string code;
  do {
    code += kLetters[net % kLetters.size()];
    net /= kLetters.size();
  } while (net != 0);
  return code;
}

class VcdFile : public WaveFile {
 public:
  explicit VcdFile(NewFile& file) : file_(&file) {}

  void move_to(Picoseconds time) override {
    if (text_.size() >= kBufferBytes && !is_provisional_) {
      // The provisional text of a flush stays in the file until the body is as long.
      if (body_bytes_ + text_.size() >= flushed_bytes_) write_text();
    }
    text_.append("#").append(std::to_string(time)).append("\n");
  }

  void change(std::uint32_t net, std::string_view digits) override {
    if (nets_[net].is_real) {
      text_.append(fmt::format("r{} ", real_of(digits)));
    } else if (digits.size() == 1) {
      text_.append(digits);
    } else {
      digits.remove_prefix(std::min(digits.find('1'), digits.size() - 1));
      text_.append("b").append(digits).append(" ");
    }
    text_.append(nets_[net].code).append("\n");
  }

  void flush(const std::function<void(WaveFile&)>& append) override {
    VcdFile copy = *this;
    copy.is_provisional_ = true;
    append(copy);
    write_header(copy.declarations_);
    file_->write(header_.size() + body_bytes_, copy.text_);
    flushed_bytes_ = body_bytes_ + copy.text_.size();
    file_->truncate(header_.size() + flushed_bytes_);
  }

 private:
  struct Net {
    std::string code;
    bool is_real = false;
  };

  void enter_scope(const std::string& name) override {
    declarations_ += fmt::format("$scope module {} $end\n", name);
  }

  void leave_scope() override { declarations_ += "$upscope $end\n"; }

  void add_variable(const std::string& name, const Declaration& declaration) override {
    while (nets_.size() <= declaration.net) nets_.push_back({code_of(nets_.size())});
    Net& net = nets_[declaration.net];
    net.is_real = declaration.is_real;
    declarations_ += fmt::format("$var {} {} {} {} $end\n", net.is_real ? "real" : "wire",
                                 declaration.bits, net.code, name);
  }

  // VCD requires all declarations first. So a late declaration forces the file to be rewritten.
  void write_header(const std::string& declarations) {
    std::string header = fmt::format(
        "$version rc1000 $end\n$timescale 1ps $end\n{}$enddefinitions $end\n", declarations);
    if (header == header_) return;
    if (header_.empty()) {
      file_->write(0, header);
    } else {
      file_->replace_start(header_.size(), header);
    }
    header_ = std::move(header);
    declared_bytes_ = declarations.size();
  }

  void write_text() {
    if (declarations_.size() > declared_bytes_ || header_.empty()) write_header(declarations_);
    file_->write(header_.size() + body_bytes_, text_);
    body_bytes_ += text_.size();
    text_.clear();
  }

  NewFile* file_;
  std::string declarations_;
  std::vector<Net> nets_;
  std::string text_;             // not yet written; it follows the body
  bool is_provisional_ = false;  // a copy that flush() has made, which writes nothing itself

  // What has been written to the file.
  std::string header_;
  std::size_t declared_bytes_ = 0;
  std::uint64_t body_bytes_ = 0;
  std::uint64_t flushed_bytes_ = 0;  // the body, and the provisional text after it
};

}  // namespace

std::unique_ptr<WaveFile> create_vcd(NewFile& file) {
  return std::make_unique<VcdFile>(file);
}

}  // namespace rc1000::traces
