#include "tests/fuzz/parsers.h"

#include <sqlite3.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "base/descriptor.h"
#include "base/error.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/quoting.h"
#include "base/time.h"
#include "models/gpu/fermi/profile.h"
#include "models/gpu/simt/program.h"
#include "platform/settings/quantity.h"
#include "platform/settings/settings.h"
#include "sw/cli/axis_text.h"
#include "sw/cli/option_values.h"
#include "sw/explore/netlist.h"
#include "sw/explore/sweep_plan.h"
#include "sw/fastaes/key_text.h"
#include "sw/image/image.h"
#include "sw/image/image_file.h"
#include "sw/image/image_note.h"
#include "traces/analysis/summary.h"
#include "traces/export/export.h"
#include "traces/export/json.h"
#include "traces/report/report.h"
#include "traces/store/trace.h"

namespace rc1000::test {
namespace {

void check_property(bool holds, const char* property) {
  if (!holds) throw std::logic_error(std::string("it is not true that ") + property);
}

template <typename Parse>
bool accepts(const Parse& parse) {
  try {
    parse();
    return true;
  } catch (const Error& error) {
    check_property(*error.what() != '\0', "an error has a reason");
    return false;
  }
}

class FileOf {
 public:
  explicit FileOf(const std::string& bytes) {
    check_property(file_.write(bytes), "a file can be written");
  }
  std::string path() const { return "/proc/self/fd/" + std::to_string(file_.number()); }

 private:
  Descriptor file_ = memory_file();
};

platform::Settings default_settings() {
  static const platform::Settings kDefaults;
  return kDefaults;
}

bool as_settings_file(const std::string& text) {
  platform::Settings settings = default_settings();
  if (!accepts([&] { settings.load(FileOf(text).path()); })) return false;
  platform::Settings again = default_settings();
  again.load(FileOf(settings.to_toml()).path());
  check_property(again.to_toml() == settings.to_toml(), "what `config` prints loads as the same");
  return true;
}

bool as_assignments(const std::string& text) {
  return accepts([&] { default_settings().assign_all(text); });
}

bool as_quantity(const std::string& text) {
  using enum platform::Dimension;
  bool any = false;
  for (const auto dimension :
       {kCount, kFrequency, kTime, kSize, kBandwidth, kBitRate, kProbability}) {
    std::uint64_t value = 0;
    if (!accepts([&] { value = parse_quantity(text, dimension); })) continue;
    check_property(parse_quantity(format_quantity(value, dimension), dimension) == value,
                   "a quantity is printed exactly");
    any = true;
  }
  Window window;
  if (!accepts([&] { window = platform::parse_window(text); })) return any;
  const Window again = platform::parse_window(platform::format_window(window));
  check_property(again.from == window.from && again.to == window.to, "a window is printed exactly");
  return true;
}

bool as_option(const std::string& text) {
  const std::function<void()> readers[] = {
      [&] {
        check_property(fastaes::parse_key("key", text).size() % 8 == 0, "a key has a key's size");
      },
      [&] { fastaes::parse_iv("counter", text); },
      [&] { check_property(!cli::parse_devices(text).empty(), "a list has a device"); },
      [&] { cli::parse_size(text); },
      [&] {
        check_property(cli::parse_axis(text).values.size() <= explore::kMaxPoints,
                       "an axis is bounded");
      }};
  const auto takes_it = [](const std::function<void()>& read) { return accepts(read); };
  return std::ranges::count_if(readers, takes_it) > 0;
}

// The first line is a pattern, for the path in the rest.
bool as_text(const std::string& text) {
  const std::size_t end = text.find('\n');
  path_matches(text.substr(0, end), text.substr(end + 1));
  check_property(nlohmann::json::parse(json_string(text)) == valid_utf8(text),
                 "JSON keeps the text");
  check_property(std::ranges::none_of(printable(text), [](unsigned char c) { return c < ' '; }),
                 "printable text has no control character");
  return true;
}

bool as_image(const std::string& file) {
  image::Image image;
  const image::Bytes bytes(file.begin(), file.end());
  try {
    image = image::decode_image(bytes);
  } catch (const Error& error) {
    check_property(image::is_bad_image(error), "only the image is at fault");
    return false;
  }
  check_property(image.pixels.size() == image.height * image.row_bytes(), "every pixel is there");
  accepts([&] { image::derivation_in(image.note); });
  image.note.clear();
  for (const char* name : {"a.png", "a.ppm", "a.bmp"}) {
    image::Bytes encoded;
    if (image.pixels.size() > 1 << 16 ||
        !accepts([&] { encoded = image::encode_image(image::format_for(name, image), image); }))
      continue;
    check_property(image::decode_image(encoded).pixels == image.pixels, "a format is lossless");
  }
  return true;
}

bool as_netlist(const std::string& json) {
  return accepts([&] { explore::parts_of_netlist(json, 4); });
}

// Each line of `edits` is "TABLE COLUMN ROW VALUE". An edit that SQLite rejects is ignored.
void edit_trace(const std::string& path, const std::string& edits) {
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  sqlite3_exec(database, "PRAGMA synchronous = OFF; PRAGMA journal_mode = OFF", nullptr, nullptr,
               nullptr);
  std::istringstream lines(edits);
  std::string table;
  std::string column;
  std::string row;
  for (std::string value;
       lines >> table >> column >> row && std::getline(lines >> std::ws, value);) {
    const char* key = table == "run" ? "key" : table == "samples" ? "counter" : "rowid";
    char* sql = sqlite3_mprintf(
        R"(UPDATE "%w" SET "%w" = %Q WHERE %s = %Q OR %Q = '*')", table.c_str(), column.c_str(),
        value == "NULL" ? nullptr : value.c_str(), key, row.c_str(), row.c_str());
    sqlite3_exec(database, sql, nullptr, nullptr, nullptr);
    sqlite3_free(sql);
  }
  sqlite3_close(database);
}

bool as_edited_trace(const std::string& bytes, const std::string& edits) {
  const std::string path = fmt::format("{}/rc1000-fuzz-{}.db", temporary_folder(), getpid());
  std::ofstream(path, std::ios::binary) << bytes;
  if (!edits.empty()) edit_trace(path, edits);
  const bool accepted = accepts([&] {
    const traces::Trace trace(path);
    const traces::Sink nowhere = [](std::string_view) {};
    traces::text_of(traces::json_of(trace, traces::summarise(trace)));
    traces::export_csv(trace, {}, nowhere);
    traces::export_perfetto(trace, {}, nowhere);
    traces::report_of(trace, {});
  });
  unlink(path.c_str());
  return accepted;
}

// Also launches each kernel, which must not crash or hang whatever it does.
bool as_ptx(const std::string& text) {
  constexpr std::uint32_t kBufferBytes = 1024;
  constexpr fermi::Card kCard{2, 48, 4, 1'000'000'000, 10'000'000'000, 2, 64 << 10};
  std::optional<simt::Program> program;
  if (!accepts([&] { program.emplace(text); })) return false;
  for (const simt::Kernel& kernel : program->kernels) {
    simt::Launch launch{.groups = {2, 1, 1}, .group_size = {40, 1, 1}};
    for (const simt::Parameter& parameter : kernel.parameters) {
      launch.arguments.push_back({std::vector<std::uint8_t>(parameter.bytes, 1), 0, kBufferBytes});
    }
    std::vector<std::uint8_t> memory(kBufferBytes, 3);
    accepts([&] {
      const simt::AddressSpace space(kernel, launch, memory);
      const simt::Limits limits{
          10'000, {Rule::kKernelOutOfBounds, Rule::kKernelDivergentBarrier, Rule::kKernelRace}};
      const simt::Grid grid{kernel, launch, space, limits};
      fermi::profile_of(kCard, grid, program->annotations,
                        fermi::run_launch(kCard, grid, {}).timing);
    });
  }
  return true;
}

bool as_trace(const std::string& bytes) {
  return as_edited_trace(bytes, "");
}

// SQLite rejects most files with mutated bytes, so this mutates a valid trace's values instead.
bool as_edits_of_a_trace(const std::string& edits) {
  return as_edited_trace(read_file(RC1000_SOURCE_DIR "/tests/fuzz/corpus/trace/small.db"), edits);
}

}  // namespace

const std::map<std::string, std::function<bool(const std::string&)>>& parsers() {
  static const std::map<std::string, std::function<bool(const std::string&)>> kParsers = {
      {"settings", as_settings_file},
      {"assignments", as_assignments},
      {"quantity", as_quantity},
      {"option", as_option},
      {"text", as_text},
      {"image", as_image},
      {"netlist", as_netlist},
      {"ptx", as_ptx},
      {"trace", as_trace},
      {"rows", as_edits_of_a_trace}};
  return kParsers;
}

}  // namespace rc1000::test
