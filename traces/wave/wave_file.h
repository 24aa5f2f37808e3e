// One interface for the two waveform formats, FST and VCD. Every member throws Error.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/new_file.h"
#include "base/time.h"

namespace rc1000::traces {

// The names of a signal's values, from 0 up.
struct States {
  const char* type = nullptr;  // a unique name for this list of states
  std::span<const char* const> names;
};

struct Declaration {
  std::string path;
  unsigned bits = 0;
  std::uint32_t net = 0;  // counted from 0. Several paths may name one net
  States states;
  bool in_rtl = false;
  bool is_real = false;                      // its 64 bits are a double
  std::optional<std::pair<int, int>> range;  // as the RTL declares it
  // For a port of a bus design, the title of its group in the save file, and its position among
  // such ports.
  std::string group = {};
  std::size_t position = 0;
  bool is_bridge = false;  // it belongs to the logic around a bus design

  // Such as "[7:0]". Empty for a real, and for a single bit with no declared range.
  std::string range_text() const;
};

class WaveFile {
 public:
  virtual ~WaveFile() = default;

  // May be called again between changes, when another design is loaded.
  void declare(std::span<const Declaration> declarations);
  // Times must increase.
  virtual void move_to(Picoseconds time) = 0;
  // `words` is the value in 32-bit words, the least significant first.
  virtual void change(std::uint32_t net, const std::uint32_t* words) = 0;
  // Whether the file's contents depend on the order of the changes at one time.
  virtual bool keeps_order() const = 0;
  // Makes the file readable, with all changes so far and any that `append` adds. Those additions
  // are provisional: later calls continue as if they had not been made.
  virtual void flush(const std::function<void(WaveFile&)>& append) = 0;
  void flush() {
    flush([](WaveFile&) {});
  }

 private:
  virtual void enter_scope(const std::string& name) = 0;
  virtual void leave_scope() = 0;
  // If the signal has a bit range, `name` ends with it, as in "data [7:0]".
  virtual void add_variable(const std::string& name, const Declaration& declaration) = 0;
};

// `file` must outlive the result.
std::unique_ptr<WaveFile> create_fst(NewFile& file);
std::unique_ptr<WaveFile> create_vcd(NewFile& file);

}  // namespace rc1000::traces
