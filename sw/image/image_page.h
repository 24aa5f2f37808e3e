// The HTML report of `rc1000 image`. It shows the image unencrypted, encrypted in counter mode, and
// encrypted in ECB mode for comparison.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "sw/image/image.h"
#include "sw/jobs/job_report.h"

namespace rc1000::image {

struct ImagePage {
  std::string name;
  const Image& before;
  const Image& after;
  bool decrypts;
  std::span<const std::uint8_t> key;  // for ECB; the page does not show it
  const jobs::JobReport& report;
};

std::string image_page(const ImagePage& job);

}  // namespace rc1000::image
