// An image as plain pixels, and the formats that it is read from and written in.
#pragma once

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace rc1000::cli {

using Bytes = std::vector<std::uint8_t>;

struct Picture {
  static constexpr std::uint64_t kMostPixels = std::uint64_t{1} << 26;

  std::uint32_t width = 0;
  std::uint32_t height = 0;
  unsigned channels = 0;      // grey, grey and alpha, RGB, or RGB and alpha
  unsigned sample_bytes = 1;  // or 2, the more significant first
  Bytes pixels;               // rows from the top, with no padding
  std::string note;           // one line of our own that the file carries, or nothing

  std::size_t pixel_bytes() const { return std::size_t{channels} * sample_bytes; }
  std::size_t row_bytes() const { return width * pixel_bytes(); }
  // Such as "16-bit RGB with alpha".
  std::string kind() const;
};

// Its text continues a sentence about the file, as in "is cut short".
struct BadPicture : std::runtime_error {
  using runtime_error::runtime_error;
};

// What a note is marked with, in every format.
inline constexpr std::string_view kNoteKeyword = "rc1000";

// Throws BadPicture for a size of zero, or one past the limit. Each reader asks before it decodes.
void check_picture_size(std::uint64_t width, std::uint64_t height);

// Tells the format by the content. Throws BadPicture.
Picture decode_picture(std::span<const std::uint8_t> file);

// Tells the format by the name. Throws BadPicture unless that holds the picture exactly.
using Encoder = Bytes (*)(const Picture&);
Encoder encoder_for(const std::string& path, const Picture& picture);

Picture decode_png(std::span<const std::uint8_t> file);
Picture decode_jpeg(std::span<const std::uint8_t> file);
Picture decode_bmp(std::span<const std::uint8_t> file);
Picture decode_netpbm(std::span<const std::uint8_t> file);

Bytes encode_png(const Picture& picture);
Bytes encode_bmp(const Picture& picture);
Bytes encode_netpbm(const Picture& picture);

}  // namespace rc1000::cli
