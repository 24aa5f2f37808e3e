// The two formats of a waveform, behind one interface. Every member throws Error.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "traces/window.h"

namespace rc1000::traces {

// The names of a signal's values, from 0 up.
struct States {
  const char* type = nullptr;  // a word that no other list of names has
  std::span<const char* const> names;
};

struct Declaration {
  std::string path;
  unsigned bits = 0;
  std::uint32_t net = 0;  // counted from 0. Several paths may name one net
  States states;
  bool in_rtl = false;
};

class WaveFile {
 public:
  virtual ~WaveFile() = default;

  // May come again between changes, when another design is loaded.
  void declare(std::span<const Declaration> declarations);
  // Times rise.
  virtual void move_to(Picoseconds time) = 0;
  // `digits` has a 0 or a 1 for each bit, the most significant first.
  virtual void change(std::uint32_t net, std::string_view digits) = 0;
  virtual void close() = 0;

 private:
  virtual void enter_scope(const std::string& name) = 0;
  virtual void leave_scope() = 0;
  // `name` has the range of its bits after a space, unless it has one bit.
  virtual void add_variable(const std::string& name, const Declaration& declaration) = 0;
};

std::unique_ptr<WaveFile> create_fst(const std::string& path);
std::unique_ptr<WaveFile> create_vcd(const std::string& path);

}  // namespace rc1000::traces
