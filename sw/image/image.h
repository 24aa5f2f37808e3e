// An image as plain pixels.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "base/error.h"

namespace rc1000::image {

using Bytes = std::vector<std::uint8_t>;

struct Image {
  static constexpr std::uint64_t kMaxPixels = std::uint64_t{1} << 26;

  std::uint32_t width = 0;
  std::uint32_t height = 0;
  unsigned channels = 0;      // 1: grey, 2: grey and alpha, 3: RGB, 4: RGB and alpha
  unsigned sample_bytes = 1;  // 1 or 2; big-endian
  Bytes pixels;               // rows from the top, with no padding
  std::string note;           // how the cipher key was derived; empty if not encrypted
  Bytes colour_profile;       // ICC
  double x_resolution = 0;
  double y_resolution = 0;
  int resolution_unit = 0;         // GraphicsMagick's ResolutionType
  std::set<std::string> metadata;  // the kinds of metadata that the output will lose

  bool has_alpha() const { return channels % 2 == 0; }
  std::size_t pixel_bytes() const { return std::size_t{channels} * sample_bytes; }
  std::size_t row_bytes() const { return width * pixel_bytes(); }
  // Such as "16-bit RGB with alpha".
  std::string kind() const {
    return fmt::format("{}-bit {}{}", 8 * sample_bytes, channels < 3 ? "grey" : "RGB",
                       has_alpha() ? " with alpha" : "");
  }
};

// The error for an image that cannot be used. Its text continues a sentence about the file, as in
// "is empty".
template <typename... Args>
Error bad_image(fmt::format_string<Args...> format, Args&&... args) {
  return Error(RC1000_E_UNSUPPORTED, format, std::forward<Args>(args)...);
}

inline bool is_bad_image(const Error& error) {
  return error.status() == RC1000_E_UNSUPPORTED;
}

}  // namespace rc1000::image
