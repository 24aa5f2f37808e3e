// The groups of options that several commands share. Parsing throws bad_input().
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "platform/recording/recording_request.h"
#include "platform/settings/settings.h"
#include "sw/cli/commands.h"
#include "sw/cli/file_claims.h"
#include "sw/fastaes/job.h"
#include "sw/jobs/machine_run.h"

namespace rc1000::cli {

// --design, --config, --set and --fidelity.
class SettingOptions {
 public:
  void add_to(CLI::App& command);
  void add_fidelity_to(CLI::App& command);

  // Applies the --config files, then --set, then --design and --fidelity. Call it only once, since
  // a file may be a pipe.
  platform::Settings parse() const;

  // Returns the input files that the settings refer to, so that no output overwrites them.
  FileClaims files(const platform::Settings& settings) const;
  const std::vector<std::string>& config_files() const { return config_files_; }

 private:
  std::vector<std::string> config_files_;
  std::vector<std::string> assignments_;
  OptionalText design_;
  OptionalText fidelity_;
};

// --trace, --wave, and the options that are shorthand for the trace.* and wave.* settings.
class RecordingOptions {
 public:
  // The options to store in a recording so that the run can be repeated, in order. Options without
  // a value are omitted.
  using Repeated = std::vector<std::pair<const char*, OptionalText>>;

  void add_to(CLI::App& command);
  // `has_a_time` says that another option gives the time which --wave-before and --wave-after
  // surround.
  void apply_to(platform::Settings& settings, bool has_a_time = false) const;
  void claim(FileClaims& files) const;

  platform::RecordingRequest request(const char* command, const Repeated& options,
                                     platform::RecordingRequest::Key key) const;

 private:
  OptionalText trace_;
  OptionalText wave_;
  std::map<std::string, OptionalText> settings_;
};

inline constexpr const char* kSharedDevicesHelp =
    "fpga (default), gpu or cpu; a comma list shares the job by their speeds";

// All the options of a command that runs jobs, apart from those about the job itself.
struct MachineOptions {
  // add_device_to() declares --device and --fidelity, and add_rest_to() declares the other options.
  // A command may declare its own options between the two calls.
  void add_device_to(CLI::App& command, const char* help);
  void add_rest_to(CLI::App& command);

  // Fills in the devices and the settings.
  jobs::MachineRequest parse(const char* default_devices) const;

  OptionalText devices;
  SettingOptions settings;
  RecordingOptions recording;
  bool json = false;
};

// --kernel, --item-bytes, --group-size and --expect.
struct KernelOptions {
  void add_to(CLI::App& command);
  // Compiles the kernel, and prints the compiler's errors. Returns nothing without --kernel.
  std::optional<jobs::UserKernel> parse() const;
  void claim(FileClaims& files) const;

  OptionalText file;
  OptionalText item_bytes;
  OptionalText group_size;
  OptionalText expected;
};

// --key, --iv and --blocks-per-key.
struct KeyOptions {
  void add_to(CLI::App& command);

  // Without --key or --iv, the cipher key or the counter is generated from `seed`.
  fastaes::Job parse(std::uint64_t seed) const;

  // --key, redacted unless trace.secrets is set.
  OptionalText key_to_record(const platform::Settings& settings) const;

  OptionalText key;
  OptionalText iv;
  OptionalText blocks_per_key;
};

}  // namespace rc1000::cli
