// What a Linux guest boots and runs.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "platform/recording/recording_request.h"
#include "platform/settings/settings.h"

namespace rc1000::guest {

enum class GuestKind { kQemu, kUml };

struct GuestRequest {
  using Path = std::filesystem::path;

  // The caller's names for the fields below, for use in messages.
  struct Labels {
    const char* kernel;
    const char* initramfs;
    const char* memory;
    const char* modules;
    const char* fetches;
    const char* timeout;
    const char* gdb_script;
  };

  // The terminal of the guest's command or shell.
  struct Terminal {
    int input;
    int output;  // only polled for room; write() writes the data
    std::function<void(std::string_view)> write;
  };

  GuestKind kind;
  platform::Settings settings;
  std::string qemu;
  Path kernel;
  Path initramfs;
  std::uint64_t ram_bytes;
  std::vector<std::string> kernel_arguments;  // the user's, and the driver's settings
  std::vector<Path> modules;                  // files, and folders to build
  // `files` are copied into the guest's working folder, and `fetches` are copied back from it.
  // There, a file has the name that name_in_guest() returns, which must be unique in its list.
  std::vector<Path> files;
  std::vector<Path> fetches;
  std::optional<std::string> command;  // if absent, an interactive shell runs
  std::optional<std::chrono::milliseconds> timeout;
  std::optional<Path> gdb_script;
  platform::RecordingRequest recording;
  Terminal terminal;
  Labels labels;
};

// The settings that drivers/linux takes as module parameters, as kernel arguments.
std::vector<std::string> driver_arguments(const platform::Settings& settings);

// Where `guest.sh` puts the default kernel and initramfs.
std::filesystem::path default_guest_folder(GuestKind kind);

// The last part of a path, even of "dir/" or ".".
std::string name_in_guest(const std::filesystem::path& path);

}  // namespace rc1000::guest
