#include "sw/cli/recording_options.h"

#include <fmt/core.h>

#include <cerrno>

#include "base/quoting.h"
#include "base/secrets.h"
#include "sw/cli/console.h"
#include "traces/wave/gtkwave_layout.h"

namespace rc1000::cli {
namespace {

// So that a program cannot take the name for an option.
std::string as_argument(const std::string& path) {
  return printable(shell_word(path.starts_with('-') ? "./" + path : path));
}

platform::RecordingRequest::Key key_of(std::string_view command, const Options& options) {
  using enum platform::RecordingRequest::Key;
  if (options.key || command == "qemu") return kGiven;
  return command == "encrypt" || command == "decrypt" || command == "image" ? kFromPassword
                                                                            : kSeeded;
}

}  // namespace

platform::RecordingRequest read_recording(const char* command, const Options& options,
                                          const platform::Settings& settings) {
  platform::RecordingRequest request{
      options.trace, options.wave, {command}, key_of(command, options)};
  const bool redacts = settings.number("trace.secrets") == 0;
  const std::optional<std::string> redacted(kRedacted);
  const bool has_password = request.key == platform::RecordingRequest::Key::kFromPassword;
  for (const auto& [name, values] : {std::pair("--module", options.modules),
                                     {"--file", options.files},
                                     {"--append", options.appended}}) {
    for (const std::string& value : values)
      request.arguments.insert(request.arguments.end(), {name, value});
  }
  for (const auto& [name, value] : {std::pair("--device", options.devices),
                                    {"--in", options.in},
                                    {"--size", options.size},
                                    {"--key", options.key && redacts ? redacted : options.key},
                                    {"--pass", has_password ? redacted : std::nullopt},
                                    {"--iv", options.iv},
                                    {"--blocks-per-key", options.blocks_per_key},
                                    {"--key-bits", options.key_bits},
                                    {"--iter", options.iterations},
                                    {"--repeat", options.repeat},
                                    {"--clocks", options.clocks},
                                    {"--qemu", options.qemu},
                                    {"--kernel", options.kernel},
                                    {"--initramfs", options.initramfs},
                                    {"--memory", options.memory},
                                    {"--timeout", options.timeout},
                                    {"--run", options.run}}) {
    if (value) request.arguments.insert(request.arguments.end(), {name, *value});
  }
  for (std::size_t i = 1; redacts && i + 1 < request.arguments.size(); i += 2) {
    std::string& value = request.arguments[i + 1];
    if (request.arguments[i] == "--run" || request.arguments[i] == "--append")
      value = redact_keys(value);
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
