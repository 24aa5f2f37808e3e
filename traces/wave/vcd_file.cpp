// VCD (IEEE 1364, clause 18). Verilator's writer takes its signals only from a Verilated model.
#include <algorithm>
#include <filesystem>
#include <fstream>

#include "traces/error.h"
#include "traces/new_file.h"
#include "traces/wave/wave_file.h"

namespace rc1000::traces {
namespace {

constexpr std::size_t kBufferBytes = std::size_t{1} << 16;
constexpr std::string_view kEndOfHeader = "$enddefinitions $end\n";

// Letters alone, so that no reader can take a code for a keyword or a time.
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
  explicit VcdFile(const std::string& path)
      : path_(std::filesystem::absolute(path)), file_("the waveform", path) {}

  void move_to(Picoseconds time) override {
    if (written_header_ == 0) {
      written_header_ = header_.size();
      text_.append(header_).append(kEndOfHeader);
    }
    if (text_.size() >= kBufferBytes) {
      file_.write(text_);
      text_.clear();
    }
    text_.append("#").append(std::to_string(time)).append("\n");
  }

  void change(std::uint32_t net, std::string_view digits) override {
    if (digits.size() == 1) {
      text_.append(digits);
    } else {
      digits.remove_prefix(std::min(digits.find('1'), digits.size() - 1));
      text_.append("b").append(digits).append(" ");
    }
    text_.append(codes_[net]).append("\n");
  }

  void close() override {
    file_.write(text_);
    file_.close();
    if (header_.size() > written_header_) replace_header();
  }

 private:
  void enter_scope(const std::string& name) override {
    header_ += fmt::format("$scope module {} $end\n", name);
  }

  void leave_scope() override { header_ += "$upscope $end\n"; }

  void add_variable(const std::string& name, const Declaration& declaration) override {
    while (codes_.size() <= declaration.net) codes_.push_back(code_of(codes_.size()));
    header_ +=
        fmt::format("$var wire {} {} {} $end\n", declaration.bits, codes_[declaration.net], name);
  }

  // The format wants every declaration first, and some came later.
  void replace_header() const {
    std::error_code failure;
    const std::filesystem::path file = std::filesystem::canonical(path_, failure);
    std::ifstream old(file, std::ios::binary);
    old.seekg(static_cast<std::streamoff>(written_header_));
    if (!failure) std::filesystem::remove(file, failure);
    if (failure) throw Error("cannot finish the waveform {}: {}", path_, failure.message());
    NewFile whole("the waveform", file);
    whole.write(header_);
    std::string piece(kBufferBytes, '\0');
    while (old.read(piece.data(), kBufferBytes).gcount() > 0) {
      whole.write({piece.data(), static_cast<std::size_t>(old.gcount())});
    }
    whole.close();
  }

  std::string path_;
  NewFile file_;
  std::string header_ = "$version rc1000 $end\n$timescale 1ps $end\n";
  std::size_t written_header_ = 0;
  std::vector<std::string> codes_;
  std::string text_;
};

}  // namespace

std::unique_ptr<WaveFile> create_vcd(const std::string& path) {
  return std::make_unique<VcdFile>(path);
}

}  // namespace rc1000::traces
