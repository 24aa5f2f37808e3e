#include "sw/jobs/design_checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "platform/machine/design_catalog.h"

namespace rc1000::jobs {

bool needs_key(const DeviceList& devices, const platform::Settings& settings) {
  if (devices.size() > 1 || devices.front() != fastaes::Kind::kFpga) return true;
  const auto design = design_in(settings);
  return design->kind == RC1000_DESIGN_BOARD || design->key_sizes != 0;
}

void check_key_size(std::size_t bits, const DeviceList& devices,
                    const platform::Settings& settings) {
  if (!includes(devices, fastaes::Kind::kFpga)) return;
  const auto design = design_in(settings);
  const std::vector<unsigned> sizes = platform::key_bits(*design);
  if (sizes.empty() || std::ranges::count(sizes, bits) > 0) return;
  throw bad_input("the design {} does not take {}-bit keys, only {}", design->name, bits,
                  fmt::join(sizes, " or "));
}

void check_devices_have_cipher(const DeviceList& devices, const platform::Settings& settings) {
  const auto design = design_in(settings);
  if (design->cipher == RC1000_CIPHER_AES || design->cipher == RC1000_CIPHER_NONE) return;
  for (const fastaes::Kind device : devices) {
    if (device == fastaes::Kind::kFpga) continue;
    throw bad_input("the {} has only AES, and the design {} has {}; run it on the FPGA alone",
                    device_title(device), design->name,
                    fastaes::cipher_numbered(design->cipher).title);
  }
}

void check_design_has_aes(const DeviceList& devices, const platform::Settings& settings) {
  if (!includes(devices, fastaes::Kind::kFpga)) return;
  const auto design = design_in(settings);
  if (design->kind == RC1000_DESIGN_BOARD || design->cipher == RC1000_CIPHER_AES) return;
  throw bad_input(
      "the design {} does not declare AES, which this command needs; `rc1000 run` takes it",
      design->name);
}

}  // namespace rc1000::jobs
