#include "sw/explore/design_build.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>

#include "base/error.h"
#include "base/files.h"
#include "base/process.h"
#include "base/process_pool.h"
#include "base/quoting.h"
#include "base/text.h"
#include "platform/machine/installation.h"
#include "sw/fastaes/cipher.h"

namespace rc1000::explore {
namespace {

namespace fs = std::filesystem;

constexpr int kDesignIsAtFault = 2;
// Runs the package without the working directory or the user's environment on the module path.
constexpr const char* kRunPackage =
    "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); "
    "sys.version_info < (3, 11) and sys.exit('To build a design, install Python 3.11 or later'); "
    "runpy.run_module('rc1000_verilate', run_name='__main__')";

// A path need not be UTF-8, which the JSON library requires. Python decodes any bytes.
std::string literal(std::string_view text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\') quoted += '\\';
    quoted += letter == '\r' ? std::string("\\r") : std::string(1, letter);
  }
  return quoted + "\"";
}

template <typename Items>
std::string list_of(const Items& items) {
  std::vector<std::string> texts;
  texts.reserve(items.size());
  for (const auto& item : items) texts.push_back(literal(std::string(item)));
  return fmt::format("[{}]", fmt::join(texts, ", "));
}

// The fields of cmake/package/rc1000_verilate/request.py.
std::string request_text(const DesignRequest& request, const fs::path& out) {
  const fs::path libraries = platform::library_folder();
  const auto installed = [&](const char* path) {
    return literal((libraries / path).lexically_normal().string());
  };
  const std::pair<const char*, std::string> fields[] = {
      {"name", literal(request.name)},
      {"top", literal(request.top)},
      {"description", literal(request.description)},
      {"out", literal(out.string())},
      {"design_file", literal(request.design_file.string())},
      {"rtl_directory", installed(RC1000_LIB_TO_DATA "/rc1000/rtl")},
      {"sources", list_of(request.sources)},
      {"file_lists", list_of(request.file_lists)},
      {"include_directories", list_of(request.include_folders)},
      {"defines", list_of(request.defines)},
      {"parameters", list_of(request.parameters)},
      {"shipped_rtl", fmt::to_string(request.uses_shipped_rtl)},
      {"cipher", literal(request.cipher ? fastaes::cipher_numbered(*request.cipher).name : "")},
      {"key_bits", fmt::format("[{}]", fmt::join(request.key_bits, ", "))},
      {"rated_clock_hz", fmt::to_string(request.rated_clock_hz.value_or(0))},
      {"lint", fmt::to_string(request.shows_lint)},
      {"coverage", fmt::to_string(request.has_coverage)},
      {"training_command", literal(request.training_command)},
      {"clocks", list_of(request.clocks)},
      {"resets", list_of(request.resets)},
      {"interrupts", list_of(request.interrupts)},
      {"buses", list_of(request.buses)},
      {"ties", list_of(request.ties)},
      {"registers", list_of(request.register_maps)},
      {"word_addresses", fmt::to_string(request.has_word_addresses)},
      {"toolchain",
       fmt::format(R"({{"include_directory": {}, "runtime": {}, "runtime_version": "{}", )"
                   R"("link_flags": "{}"}})",
                   installed(RC1000_LIB_TO_INCLUDE), installed("rc1000/librc1000_design_runtime.a"),
                   RC1000_VERILATOR_VERSION, RC1000_SANITIZER_FLAG)}};
  std::string text;
  for (const auto& [key, value] : fields)
    text += fmt::format("{}\"{}\": {}", text.empty() ? "{" : ",\n", key, value);
  return text + "}\n";
}

std::string printable_lines(const std::string& text) {
  std::string shown;
  for (std::string& line : split_lines(text)) {
    if (line.ends_with('\r')) line.pop_back();
    std::ranges::replace(line, '\t', ' ');
    shown += printable(line) + "\n";
  }
  return shown;
}

}  // namespace

BuiltDesign build_design(const DesignRequest& request, Observer& observer) {
  for (const fs::path& file : request.sources) check_readable_file("the source", file);
  for (const fs::path& file : request.file_lists) check_readable_file("the file list", file);
  for (const fs::path& file : request.register_maps) check_readable_file("--registers", file);
  if (!is_on_path("python3"))
    throw run_failed("to build a design, install the packages: python3 verilator g++");

  ProcessPool pool;
  const fs::path out = pool.folder() / "design";
  const fs::path summary = pool.folder() / "summary";
  pool.write("request.json", request_text(request, out));
  // The compiler's temporary files go in the pool's folder, so an interrupt leaves none behind.
  pool.start(
      {"env", "TMPDIR=" + pool.folder().string(), "python3", "-I", "-S", "-B", "-X", "utf8", "-c",
       kRunPackage, platform::library_folder() / "cmake/rc1000", pool.folder() / "request.json"},
      summary, pool.log());
  std::optional<ProcessPool::Ended> ended;
  while (!ended) ended = pool.wait(std::chrono::seconds(1));
  observer.log(printable_lines(read_file(pool.log())));
  if (ended->succeeded())
    return {read_file(out / "design.so"), printable_lines(read_file(summary))};
  if (WIFEXITED(ended->status) && WEXITSTATUS(ended->status) == kDesignIsAtFault)
    throw bad_input("the design {} has the errors above, and was not built", request.name);
  throw run_failed("the design {} could not be compiled; the reason is above", request.name);
}

}  // namespace rc1000::explore
