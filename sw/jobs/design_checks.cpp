#include "sw/cli/design_fit.h"

#include <fmt/format.h>

#include <algorithm>

#include "platform/machine/design_catalog.h"
#include "sw/cli/failure.h"

namespace rc1000::cli {

std::shared_ptr<const rc1000_design> design_in(const platform::Settings& settings) {
  return platform::open_design(settings.text("fpga.design"));
}

std::string model_of(fastaes::Kind kind, const platform::Settings& settings) {
  if (kind == fastaes::Kind::kFpga) return design_in(settings)->name;
  return settings.text(kind == fastaes::Kind::kGpu ? "gpu.profile" : "cpu.profile");
}

bool needs_key(const std::vector<DeviceName>& devices, const platform::Settings& settings) {
  if (devices.size() > 1 || devices.front().kind != fastaes::Kind::kFpga) return true;
  const auto design = design_in(settings);
  return design->kind != RC1000_DESIGN_DATAPATH || design->key_sizes != 0;
}

void refuse_key_size(std::size_t bits, const std::vector<DeviceName>& devices,
                     const platform::Settings& settings) {
  if (!includes(devices, fastaes::Kind::kFpga)) return;
  const auto design = design_in(settings);
  const std::vector<unsigned> sizes = platform::key_bits(*design);
  if (sizes.empty() || std::ranges::count(sizes, bits) > 0) return;
  throw Failure(Exit::kBadInput, "the design {} does not take {}-bit keys, only {}", design->name,
                bits, fmt::join(sizes, " or "));
}

void refuse_devices_without_the_cipher(const std::vector<DeviceName>& devices,
                                       const platform::Settings& settings) {
  const auto design = design_in(settings);
  if (design->cipher == RC1000_CIPHER_AES || design->cipher == RC1000_CIPHER_NONE) return;
  for (const DeviceName& device : devices) {
    if (device.kind == fastaes::Kind::kFpga) continue;
    throw Failure(Exit::kBadInput,
                  "the {} has only AES, and the design {} has {}; use `rc1000 run --device fpga`",
                  device.title, design->name, fastaes::cipher_numbered(design->cipher).title);
  }
}

void refuse_design_without_aes(const std::vector<DeviceName>& devices,
                               const platform::Settings& settings) {
  if (!includes(devices, fastaes::Kind::kFpga)) return;
  const auto design = design_in(settings);
  if (design->kind != RC1000_DESIGN_DATAPATH || design->cipher == RC1000_CIPHER_AES) return;
  throw Failure(
      Exit::kBadInput,
      "the design {} does not declare AES, which this command needs; `rc1000 run` takes it",
      design->name);
}

}  // namespace rc1000::cli
