#include "sw/cli/recording_options.h"

#include <cerrno>

#include "sw/cli/console.h"
#include "sw/cli/failure.h"
#include "sw/cli/password.h"
#include "traces/new_file.h"
#include "traces/quoting.h"
#include "traces/wave/gtkwave_layout.h"

namespace rc1000::cli {
namespace {

void refuse_shared_files(const Options& options) {
  std::vector<std::pair<const char*, std::optional<std::string>>> files = {
      {"--in", options.in == "-" ? "/dev/stdin" : options.in},
      {"--out", options.out == "-" ? "/dev/stdout" : options.out},
      {"--design", options.design}};
  for (const std::string& file : options.config_files) files.emplace_back("--config", file);
  const auto claim = [&files](const char* option, const std::string& path) {
    for (const auto& [other, file] : files) {
      if (!file || !traces::is_same_file(*file, path)) continue;
      throw Failure(Exit::kBadInput, "{} and {} both name {}; give each a file of its own", other,
                    option, path);
    }
    files.emplace_back(option, path);
  };
  if (const auto file = password_file(options)) {
    claim("--pass", *file);
  }
  if (options.report) claim("--report", *options.report == "-" ? "/dev/stdout" : *options.report);
  if (options.trace) claim("--trace", *options.trace);
  if (options.wave) claim("--wave", *options.wave);
  if (options.wave && !options.wave->ends_with(".gtkw")) {
    claim("the save file of --wave", traces::layout_path(*options.wave));
  }
}

// So that a program cannot take the name for an option.
std::string as_argument(const std::string& path) {
  return printable(traces::shell_word(path.starts_with('-') ? "./" + path : path));
}

}  // namespace

platform::RecordingRequest read_recording(const char* command, const Options& options) {
  refuse_shared_files(options);
  // These are stored and printed, so --pass is never among them.
  platform::RecordingRequest request{options.trace, options.wave, {command}};
  for (const auto& [name, value] : {std::pair("--device", options.devices),
                                    {"--in", options.in},
                                    {"--size", options.size},
                                    {"--key", options.key},
                                    {"--iv", options.iv},
                                    {"--blocks-per-key", options.blocks_per_key},
                                    {"--key-bits", options.key_bits},
                                    {"--iter", options.iterations},
                                    {"--repeat", options.repeat},
                                    {"--clocks", options.clocks}}) {
    if (value) request.arguments.insert(request.arguments.end(), {name, *value});
  }
  if (options.decrypts) request.arguments.emplace_back("--decrypt");
  return request;
}

std::string how_to_open(const platform::RecordingRequest& recording) {
  std::string text;
  if (recording.trace) {
    text += fmt::format("To read the trace:    {} trace summary {}\n",
                        as_argument(program_invocation_name), as_argument(*recording.trace));
  }
  if (recording.wave)
    text +=
        "To see the waveform:  gtkwave " + as_argument(traces::layout_path(*recording.wave)) + "\n";
  return text;
}

}  // namespace rc1000::cli
