// What the user typed, and its meaning. Whatever is wrong with it is thrown, as bad input.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "platform/settings/settings.h"
#include "sw/fastaes/device.h"

namespace rc1000::cli {

inline constexpr const char* kDefaultDevice = "fpga";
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

struct DeviceName {
  fastaes::Kind kind;
  std::string name;   // as typed and as in JSON
  std::string title;  // for people
};

const std::vector<DeviceName>& device_names();

// The files, then --set, then the options that stand for a setting.
platform::Settings read_settings(const Options& options);

// Which of the `known` names was typed, in any case.
std::size_t choice_among(const char* noun, std::string_view typed,
                         std::span<const std::string> known);

// At least one. Spaces round them, and stray commas, are passed over.
std::vector<std::string> comma_items(const char* option, std::string_view list);

// A comma list of different devices.
std::vector<DeviceName> read_devices(const std::string& list);
bool includes(const std::vector<DeviceName>& devices, fastaes::Kind kind);

// A quantity from `least` to `most`.
std::uint64_t read_between(const char* option, const std::string& text,
                           platform::Dimension dimension, const char* least, const char* most);

std::uint64_t read_size(const std::string& size);

std::uint64_t read_blocks_per_key(const std::string& count);

// A whole number from 1 to `most`.
std::uint64_t read_count(const char* option, const std::string& text, std::uint64_t most);

// Hex of either case, with or without 0x, spaces, colons, commas and dashes. Errors do not repeat a
// key.
std::vector<std::uint8_t> read_key(const std::string& hex);
fastaes::Counter read_iv(const std::string& hex);

}  // namespace rc1000::cli
