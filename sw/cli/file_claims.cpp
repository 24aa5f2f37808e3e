#include "sw/cli/shared_files.h"

#include <filesystem>

#include "base/files.h"
#include "sw/cli/failure.h"
#include "sw/cli/files.h"
#include "sw/cli/password.h"
#include "traces/wave/gtkwave_layout.h"

namespace rc1000::cli {
namespace {

class FileClaims {
 public:
  // Files that are only read may be shared among themselves.
  void read(const char* option, const std::optional<std::string>& path) {
    if (path) files_.emplace_back(option, *path);
  }
  void read(const char* option, const std::vector<std::string>& paths) {
    for (const std::string& path : paths) files_.emplace_back(option, path);
  }

  void claim(const char* option, const std::optional<std::string>& path) {
    for (const auto& [other, file] : files_) {
      if (!path || !is_same_file(file, *path)) continue;
      throw Failure(Exit::kBadInput, "{} and {} both name {}; give each a file of its own", other,
                    option, *path);
    }
    read(option, path);
  }

 private:
  std::vector<std::pair<const char*, std::string>> files_;
};

}  // namespace

void refuse_shared_files(const Options& options, const platform::Settings& settings) {
  FileClaims files;
  files.read("--config", options.config_files);
  if (const std::string& design = settings.text("fpga.design"); platform::is_design_path(design))
    files.read(options.design ? "--design" : "fpga.design", design);
  files.read("--kernel", options.kernel);
  files.read("--initramfs", options.initramfs);
  files.read("--module", options.modules);

  // These may replace their own inputs, which therefore come after them.
  const std::string out = output_path(options.out.value_or(""));
  if (std::error_code ignored; std::filesystem::is_character_file(out, ignored)) {
    files.read("--out", out);  // a terminal, or /dev/null, loses nothing
  } else {
    files.claim("--out", out);
  }
  for (const std::string& file : options.fetches) files.claim("--fetch", file);
  files.read("--in", input_path(options.in.value_or("")));
  files.read("--file", options.files);

  files.claim("--pass", password_file(options));
  files.claim("--report", output_path(options.report.value_or("")));
  files.claim("--trace", options.trace);
  files.claim("--wave", options.wave);
  if (options.wave && !options.wave->ends_with(".gtkw")) {
    files.claim("the save file of --wave", traces::layout_path(*options.wave));
  }
  files.claim("--gdb", options.gdb);
}

}  // namespace rc1000::cli
