// The page of `image`: the image in clear, under counter mode, and as ECB would have left it.
#pragma once

#include <span>
#include <string>

#include "sw/cli/image/image.h"
#include "sw/cli/job_report.h"

namespace rc1000::cli {

struct ImageJob {
  std::string name;
  const Image& before;
  const Image& after;
  bool decrypts;
  std::span<const std::uint8_t> key;  // for ECB; the page does not show it
  const JobReport& report;
};

std::string image_page(const ImageJob& job);

}  // namespace rc1000::cli
