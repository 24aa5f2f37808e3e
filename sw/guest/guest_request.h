// What `rc1000 qemu` is asked to boot and to do, checked.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "platform/recording/recording_request.h"
#include "sw/cli/options.h"

namespace rc1000::cli {

struct GuestRequest {
  using Path = std::filesystem::path;

  std::string qemu;
  Path kernel;
  Path initramfs;
  std::uint64_t ram_bytes;
  std::vector<std::string> kernel_arguments;  // the user's, and the driver's settings
  std::vector<Path> modules;
  // Each has its own last name in the guest's working folder.
  std::vector<Path> files;
  std::vector<Path> fetches;
  std::optional<std::string> command;  // or else a shell
  std::optional<std::chrono::milliseconds> timeout;
  std::optional<Path> gdb_script;
  platform::RecordingRequest recording;
};

// Throws Failure.
GuestRequest read_guest_request(const Options& options, const platform::Settings& settings);

// The last part of a path, even of "dir/" or ".".
std::string name_in_guest(const std::filesystem::path& path);

}  // namespace rc1000::cli
