// VCD (IEEE 1364, clause 18). Verilator's writer takes its signals only from a Verilated model.
#include <fmt/core.h>

#include <bit>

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

  void change(std::uint32_t number, const std::uint32_t* words) override {
    const Net& net = nets_[number];
    const auto digit = [words](unsigned bit) {
      return static_cast<char>('0' + (words[bit / 32] >> bit % 32 & 1U));
    };
    if (net.is_real) {
      text_.append(
          fmt::format("r{} ", std::bit_cast<double>(std::uint64_t{words[1]} << 32 | words[0])));
    } else if (net.bits == 1) {
      text_ += digit(0);
    } else {
      unsigned bits = net.bits;
      while (bits > 1 && digit(bits - 1) == '0') --bits;
      text_.append(bits + 2, ' ');
      char* text = &text_.back() - bits - 1;
      *text = 'b';
      while (bits > 0) *++text = digit(--bits);
    }
    text_.append(net.code) += '\n';
  }

  bool keeps_order() const override { return true; }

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
    unsigned bits = 0;
    bool is_real = false;
  };

  void enter_scope(const std::string& name) override {
    declarations_ += fmt::format("$scope module {} $end\n", name);
  }

  void leave_scope() override { declarations_ += "$upscope $end\n"; }

  void add_variable(const std::string& name, const Declaration& declaration) override {
    while (nets_.size() <= declaration.net) nets_.push_back({code_of(nets_.size())});
    Net& net = nets_[declaration.net];
    net.bits = declaration.bits;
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
