// What the user typed, as it was typed.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/settings/settings.h"

namespace rc1000::cli {

inline constexpr const char* kDefaultSize = "8MiB";

struct Options {
  std::vector<std::string> config_files;
  std::vector<std::string> assignments;
  std::optional<std::string> design;
  bool json = false;

  std::optional<std::string> devices;
  std::optional<std::string> fidelity;
  std::optional<std::string> in;
  std::optional<std::string> size;
  std::optional<std::string> out;
  std::optional<std::string> key;
  std::optional<std::string> iv;
  std::optional<std::string> blocks_per_key;

  std::optional<std::string> trace;
  std::optional<std::string> wave;
  // Options such as --wave-window, by the setting that each stands for.
  std::map<std::string, std::optional<std::string>> recording_settings;

  // Of the applications.
  std::optional<std::string> pass;
  std::optional<std::string> iterations;
  std::optional<std::string> report;
  std::optional<std::string> repeat;
  std::optional<std::string> clocks;
  std::optional<std::string> paper;
  bool decrypts = false;

  // Of `rc1000 design build`, which shares --key-bits with them.
  std::vector<std::string> sources;
  std::vector<std::string> includes;
  std::vector<std::string> defines;
  std::vector<std::string> parameters;
  std::optional<std::string> top;
  std::optional<std::string> name;
  std::optional<std::string> description;
  std::optional<std::string> cipher;
  std::optional<std::string> key_bits;
  std::optional<std::string> rated_clock;
  bool uses_shipped_rtl = false;

  // Of `designs`, `synth` and `sweep`, which shares --no-area with `reproduce`.
  bool measures = false;
  std::optional<std::string> family;
  std::vector<std::string> variations;
  std::optional<std::string> jobs;
  std::optional<bool> area;

  // Of `rc1000 qemu`.
  std::vector<std::string> words;
  std::vector<std::string> modules;
  std::vector<std::string> files;
  std::vector<std::string> fetches;
  std::vector<std::string> appended;
  std::optional<std::string> run;
  std::optional<std::string> kernel;
  std::optional<std::string> initramfs;
  std::optional<std::string> memory;
  std::optional<std::string> timeout;
  std::optional<std::string> gdb;
  std::optional<std::string> qemu;

  // Of `rc1000 trace`.
  std::string file;
  std::string other_file;
  std::optional<std::string> components;
  std::optional<std::string> kinds;
  std::optional<std::string> time;
  std::optional<std::string> address;
  std::optional<std::string> follow;
  std::optional<std::string> limit;
  std::optional<std::string> format;
};

// The files, then --set, then the options that stand for a setting. Throws bad input.
platform::Settings read_settings(const Options& options);

}  // namespace rc1000::cli
