// Checks that the FPGA's design suits a job and its devices. Each check throws Error.
#pragma once

#include "platform/settings/settings.h"
#include "sw/jobs/devices.h"

namespace rc1000::jobs {

// False only if the FPGA is the only device, and its datapath uses no cipher key.
bool needs_key(const DeviceList& devices, const platform::Settings& settings);

// Throws if the FPGA is among the devices, and its design takes keys but none of this size.
void check_key_size(std::size_t bits, const DeviceList& devices,
                    const platform::Settings& settings);

// For a job whose cipher is the design's. The GPU and the CPU have only AES.
void check_devices_have_cipher(const DeviceList& devices, const platform::Settings& settings);

// For a job that is AES, whatever the design.
void check_design_has_aes(const DeviceList& devices, const platform::Settings& settings);

}  // namespace rc1000::jobs
