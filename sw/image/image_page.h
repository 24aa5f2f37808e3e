// The page of `image`: the image in clear, under counter mode, and as ECB would have left it.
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
