// FST, through the library that GTKWave wrote and Verilator ships.
#include <gtkwave/fstapi.h>

#include <cerrno>
#include <cstring>

#include "traces/error.h"
#include "traces/new_file.h"
#include "traces/wave/wave_file.h"

namespace rc1000::traces {
namespace {

// The library would gather 128 MiB and more before it compresses a block.
constexpr std::size_t kBlockBytes = std::size_t{16} << 20;
constexpr std::size_t kChangeOverheadBytes = 6;
constexpr int kPicosecondExponent = -12;

class FstFile : public WaveFile {
 public:
  explicit FstFile(const std::string& path) : path_(path) {
    NewFile("the waveform", path).close();
    writer_.reset(fstWriterCreate(path.c_str(), 1));
    if (!writer_) fail();
    fstWriterSetPackType(writer_.get(), FST_WR_PT_LZ4);
    fstWriterSetTimescale(writer_.get(), kPicosecondExponent);
    fstWriterSetVersion(writer_.get(), "rc1000");
    fstWriterSetDate(writer_.get(), "");  // the same run gives the same file
  }

  void move_to(Picoseconds time) override {
    const bool ends_block = gathered_ >= kBlockBytes;
    if (ends_block) {
      fstWriterFlushContext(writer_.get());
      gathered_ = 0;
      errno = 0;
    }
    fstWriterEmitTimeChange(writer_.get(), time);
    if (ends_block) check_writes();
  }

  void change(std::uint32_t net, std::string_view digits) override {
    fstWriterEmitValueChange(writer_.get(), handles_[net], digits.data());
    gathered_ += digits.size() + kChangeOverheadBytes;
  }

  void close() override {
    errno = 0;
    writer_.reset();
    check_writes();
  }

 private:
  void enter_scope(const std::string& name) override {
    fstWriterSetScope(writer_.get(), FST_ST_VCD_MODULE, name.c_str(), nullptr);
  }

  void leave_scope() override { fstWriterSetUpscope(writer_.get()); }

  void add_variable(const std::string& name, const Declaration& declaration) override {
    if (handles_.size() <= declaration.net) handles_.resize(declaration.net + 1);
    fstHandle& handle = handles_[declaration.net];  // 0 until the net's first name
    handle = fstWriterCreateVar(writer_.get(), FST_VT_VCD_WIRE, FST_VD_IMPLICIT, declaration.bits,
                                name.c_str(), handle);
  }

  // The library does not look at the results of its writes, so errno is the only witness.
  void check_writes() const {
    if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG || errno == EIO) fail();
  }

  [[noreturn]] void fail() const {
    throw Error("cannot write the waveform {}: {}", path_, std::strerror(errno));
  }

  std::string path_;
  std::unique_ptr<void, void (*)(void*)> writer_{nullptr, fstWriterClose};
  std::vector<fstHandle> handles_;
  std::size_t gathered_ = 0;
};

}  // namespace

std::unique_ptr<WaveFile> create_fst(const std::string& path) {
  return std::make_unique<FstFile>(path);
}

}  // namespace rc1000::traces
