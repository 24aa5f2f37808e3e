#include "sw/cli/option_groups.h"

#include "base/secrets.h"
#include "sw/cli/console.h"
#include "sw/cli/option_values.h"
#include "sw/fastaes/key_text.h"
#include "sw/jobs/seeded_input.h"
#include "traces/wave/gtkwave_layout.h"

namespace rc1000::cli {

void SettingOptions::add_to(CLI::App& command) {
  add_option(command, "--design", design_, "NAME|FILE", "The FPGA's design (default: aes)");
  add_option(command, "--config", config_files_, "FILE", "Load settings from a TOML file");
  add_option(command, "--set", assignments_, "KEY=VALUE",
             "Change a setting; `rc1000 config` lists them");
}

void SettingOptions::add_fidelity_to(CLI::App& command) {
  add_option(command, "--fidelity", fidelity_, "NAME",
             "cycle (default): the datapath is RTL; pin: the whole FPGA is;\n"
             "fast: OpenSSL makes the bytes, for large jobs");
}

platform::Settings SettingOptions::parse() const {
  platform::Settings settings;
  for (const std::string& file : config_files_) settings.load(file);
  for (const std::string& warning : settings.warnings()) print_message("warning: " + warning);
  for (const std::string& assignment : assignments_) settings.assign(assignment);
  if (design_) settings.set("fpga.design", *design_);
  if (fidelity_) settings.set("simulation.fidelity", *fidelity_);
  return settings;
}

FileClaims SettingOptions::files(const platform::Settings& settings) const {
  FileClaims files;
  files.read("--config", config_files_);
  if (const std::string& design = settings.text("fpga.design"); platform::is_design_path(design))
    files.read(design_ ? "--design" : "fpga.design", design);
  files.read("pci.devices", platform::paths_in(settings.text("pci.devices")));
  if (const std::string& file = settings.text("fpga.coverage"); !file.empty())
    files.claim("fpga.coverage", file);
  return files;
}

void RecordingOptions::add_to(CLI::App& command) {
  constexpr const char* kGroup =
      "Recording (a WINDOW is FROM..TO or FROM+LENGTH, as in 170ms+20us)";
  const auto add = [&command](const char* name, OptionalText& value, const char* type,
                              const char* help) {
    add_option(command, name, value, type, help)->group(kGroup);
  };
  add("--trace", trace_, "FILE", "Record transactions and counters, for `rc1000 trace`");
  command
      .add_flag_callback(
          "--trace-detail", [this] { settings_["trace.detail"] = "true"; },
          "Add each PCI burst, SRAM access, FIFO crossing and block")
      ->group(kGroup);
  add("--trace-window", settings_["trace.window"], "WINDOW", "Add that detail in this time alone");
  add("--wave", wave_, "FILE", "Record the models' and the RTL's signals, as .fst or .vcd");
  add("--wave-window", settings_["wave.window"], "WINDOW", "Only this time");
  add("--wave-scope", settings_["wave.scope"], "LIST", "Only these scopes, such as pci,lane2");
  add("--wave-trigger", settings_["wave.trigger"], "EVENT",
      "Only around the first lane-start, lane0-start to lane3-start,\nstall, dma-start, gpu-start, "
      "interrupt or diagnostic, or the first time\nthat SIGNAL==VALUE");
  add("--wave-before", settings_["wave.before"], "TIME", "Shown before the trigger (default: 2us)");
  add("--wave-after", settings_["wave.after"], "TIME", "Shown after it (default: 20us)");
}

void RecordingOptions::apply_to(platform::Settings& settings, bool has_a_time) const {
  for (const auto& [key, value] : settings_) {
    if (!value) continue;
    const std::string section = key.substr(0, key.find('.'));
    if (!(section == "trace" ? trace_ : wave_)) {
      throw bad_input("--{0}-{1} needs --{0} FILE", section, key.substr(section.size() + 1));
    }
    settings.set(key, *value);
  }
  for (const char* part : {"before", "after"}) {
    const auto given = settings_.find(std::string("wave.") + part);
    if (given == settings_.end() || !given->second) continue;
    if (settings.text("wave.trigger") == "none" && !has_a_time)
      throw bad_input("--wave-{} needs --wave-trigger", part);
  }
}

void RecordingOptions::claim(FileClaims& files) const {
  files.claim("--trace", trace_);
  files.claim("--wave", wave_);
  if (wave_ && !wave_->ends_with(".gtkw"))
    files.claim("the save file of --wave", traces::layout_path(*wave_));
}

platform::RecordingRequest RecordingOptions::request(const char* command, const Repeated& options,
                                                     platform::RecordingRequest::Key key) const {
  platform::RecordingRequest request{trace_, wave_, {command}, key};
  for (const auto& [name, value] : options) {
    if (value) request.arguments.insert(request.arguments.end(), {name, *value});
  }
  return request;
}

void MachineOptions::add_device_to(CLI::App& command, const char* help) {
  add_option(command, "--device", devices, "NAME", help);
  settings.add_fidelity_to(command);
}

void MachineOptions::add_rest_to(CLI::App& command) {
  settings.add_to(command);
  add_json_flag(command, json);
  recording.add_to(command);
}

jobs::MachineRequest MachineOptions::parse(const char* default_devices) const {
  jobs::DeviceList kinds = parse_devices(devices.value_or(default_devices));
  jobs::MachineRequest request{settings.parse(), std::move(kinds)};
  recording.apply_to(request.settings);
  return request;
}

void KernelOptions::add_to(CLI::App& command) {
  add_option(command, "--kernel", file, "FILE.cl",
             "The GPU runs this in place of AES. The file has one kernel:\n"
             "kernel void NAME(global const uchar* in, global uchar* out, uint bytes)");
  add_option(command, "--item-bytes", item_bytes, "SIZE",
             "The input's bytes for each work-item (default: 16)");
  add_option(command, "--group-size", group_size, "COUNT",
             "Work-items in a work-group (default: gpu.work_group)");
  add_option(command, "--expect", expected, "FILE", "Check each device's output against this file");
}

std::optional<jobs::UserKernel> KernelOptions::parse() const {
  if (!file && (item_bytes || group_size))
    throw bad_input("{} needs --kernel", item_bytes ? "--item-bytes" : "--group-size");
  if (!file) return std::nullopt;
  return jobs::UserKernel::load(*file,
                                item_bytes ? parse_between("--item-bytes", *item_bytes,
                                                           platform::Dimension::kSize, "1B", "1GiB")
                                           : jobs::kDefaultItemBytes,
                                group_size ? std::optional<std::uint32_t>(parse_count(
                                                 "--group-size", *group_size, simt::kMaxGroupSize))
                                           : std::nullopt,
                                console());
}

void KernelOptions::claim(FileClaims& files) const {
  files.read("--kernel", file);
  files.read("--expect", expected);
}

void KeyOptions::add_to(CLI::App& command) {
  add_option(command, "--key", key, "HEX", "128, 192 or 256 bits (default: seeded, 128)");
  add_option(command, "--iv", iv, "HEX", "The whole first counter block (default: seeded)");
  add_option(command, "--blocks-per-key", blocks_per_key, "COUNT",
             "Count the key up after so many blocks, to time its changes");
}

fastaes::Job KeyOptions::parse(std::uint64_t seed) const {
  fastaes::Job job = jobs::seeded_cipher(seed);
  if (key) job.key = fastaes::parse_key("--key", *key);
  if (iv) job.iv = fastaes::parse_iv("--iv", *iv);
  if (blocks_per_key) job.blocks_per_key = parse_blocks_per_key(*blocks_per_key);
  return job;
}

OptionalText KeyOptions::key_to_record(const platform::Settings& settings) const {
  return key && settings.number("trace.secrets") == 0 ? OptionalText(kRedacted) : key;
}

}  // namespace rc1000::cli
