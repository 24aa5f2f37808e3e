// All that the program prints: results, one-line messages, tables and the progress bar.
#pragma once

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"
#include "base/quoting.h"
#include "base/units.h"

namespace rc1000::cli {

// The first field of every JSON document. Within one schema, fields are only added.
inline constexpr int kJsonSchema = 1;

// Both throw Failure if the text cannot be written.
void print_result(std::string_view text, std::FILE* stream = stdout);
void print_json(const nlohmann::ordered_json& document);

// "rc1000: text" on standard error. It stays one line whatever a file name in it holds.
void print_message(std::string_view text);
void print_message(const Diagnostic& diagnostic);

// `alignment` has l or r for each column, and its last letter serves for the rest. Cells are made
// printable().
using Table = std::vector<std::vector<std::string>>;
std::string format_table(Table table, std::string_view alignment = "l");

std::string capitalised(std::string word);

// Appears on standard error once a job has run for a while, and only if that is a terminal.
class ProgressBar {
 public:
  using Format = std::string (*)(std::uint64_t);

  explicit ProgressBar(std::optional<std::uint64_t> total, Format format = format_bytes)
      : total_(total), format_(format) {}
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  void show(std::uint64_t done);

 private:
  using Clock = std::chrono::steady_clock;

  std::optional<std::uint64_t> total_;
  Format format_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point next_drawing_ = start_ + std::chrono::seconds(1);
};

}  // namespace rc1000::cli
