// Whether the settings' design suits a job and its devices. What does not is thrown as bad input.
#pragma once

#include <rc1000/design.h>

#include <memory>

#include "sw/cli/device_names.h"
#include "sw/cli/options.h"

namespace rc1000::cli {

// The one that fpga.design names.
std::shared_ptr<const rc1000_design> design_in(const platform::Settings& settings);

// The design, or the profile, that the settings give a device.
std::string model_of(fastaes::Kind kind, const platform::Settings& settings);

// False only for the FPGA alone, with a datapath that takes no key.
bool needs_key(const std::vector<DeviceName>& devices, const platform::Settings& settings);

// Throws if the FPGA is among the devices, and its design takes keys but none of this size.
void refuse_key_size(std::size_t bits, const std::vector<DeviceName>& devices,
                     const platform::Settings& settings);

// For a job whose cipher is the design's. The GPU and the CPU have only AES.
void refuse_devices_without_the_cipher(const std::vector<DeviceName>& devices,
                                       const platform::Settings& settings);

// For a job that is AES, whatever the design.
void refuse_design_without_aes(const std::vector<DeviceName>& devices,
                               const platform::Settings& settings);

}  // namespace rc1000::cli
