// JPEG, by libjpeg. It is only read, since it would not keep encrypted pixels.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdio>  // before jpeglib.h, which needs it
#include <memory>

// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

#include "sw/cli/image/picture.h"

namespace rc1000::cli {
namespace {

constexpr int kExifMarker = JPEG_APP0 + 1;
constexpr unsigned kWholeMarker = 0xFFFF;

[[noreturn]] void on_jpeg_error(j_common_ptr codec) {
  if (codec->err->msg_code == JWRN_JPEG_EOF) throw BadPicture("is cut short");
  std::array<char, JMSG_LENGTH_MAX> message{};
  codec->err->format_message(codec, message.data());
  throw BadPicture(fmt::format("is a JPEG image that cannot be read: {}", message.data()));
}

// After most of its warnings libjpeg makes up the pixels that it lacks. Cameras cause these others.
void on_jpeg_message(j_common_ptr codec, int level) {
  const int code = codec->err->msg_code;
  const bool harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR ||
                        code == JWRN_ADOBE_XFORM || code == JWRN_NOT_SEQUENTIAL;
  if (level < 0 && !harmless) on_jpeg_error(codec);
}

// Exif's orientation, from 1 to 8. It is an entry of the first directory of a TIFF file.
unsigned orientation_in(std::span<const std::uint8_t> marker) {
  constexpr std::string_view kExif("Exif\0\0", 6);
  constexpr unsigned kOrientationTag = 0x112;
  constexpr std::size_t kEntryBytes = 12;
  if (marker.size() <= kExif.size() || !std::ranges::equal(kExif, marker.first(kExif.size()))) {
    return 1;
  }
  const auto tiff = marker.subspan(kExif.size());
  const auto number = [tiff](std::size_t offset, std::size_t bytes) {
    std::size_t value = 0;
    for (std::size_t i = 0; i < bytes && offset + bytes <= tiff.size(); ++i) {
      value = value << 8 | tiff[offset + (tiff[0] == 'M' ? i : bytes - 1 - i)];
    }
    return value;
  };
  const std::size_t directory = number(4, 4);
  for (std::size_t i = 0; i < number(directory, 2); ++i) {
    const std::size_t entry = directory + 2 + i * kEntryBytes;
    if (number(entry, 2) == kOrientationTag) return static_cast<unsigned>(number(entry + 8, 2));
  }
  return 1;
}

// As a viewer shows it. The result carries no Exif data that could say so.
Picture upright(Picture stored, unsigned orientation) {
  if (orientation < 2 || orientation > 8) return stored;
  const bool transposed = orientation >= 5;
  const bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
  const bool from_bottom =
      orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
  Picture shown = stored;
  if (transposed) std::swap(shown.width, shown.height);
  auto next = shown.pixels.begin();
  for (std::size_t y = 0; y < shown.height; ++y) {
    for (std::size_t x = 0; x < shown.width; ++x) {
      auto [column, row] = transposed ? std::pair(y, x) : std::pair(x, y);
      if (from_right) column = stored.width - 1 - column;
      if (from_bottom) row = stored.height - 1 - row;
      next = std::copy_n(&stored.pixels[(row * stored.width + column) * stored.channels],
                         stored.channels, next);
    }
  }
  return shown;
}

}  // namespace

Picture decode_jpeg(std::span<const std::uint8_t> file) {
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  errors.error_exit = on_jpeg_error;
  errors.emit_message = on_jpeg_message;
  jpeg_create_decompress(&jpeg);
  const std::unique_ptr<jpeg_decompress_struct, void (*)(j_decompress_ptr)> destroyer(
      &jpeg, jpeg_destroy_decompress);

  jpeg_mem_src(&jpeg, file.data(), file.size());
  jpeg_save_markers(&jpeg, kExifMarker, kWholeMarker);
  jpeg_read_header(&jpeg, TRUE);
  check_picture_size(jpeg.image_width, jpeg.image_height);
  if (jpeg.out_color_space != JCS_RGB && jpeg.out_color_space != JCS_GRAYSCALE) {
    throw BadPicture("is a JPEG image in CMYK; convert it to RGB or grey");
  }
  unsigned orientation = 1;
  for (auto* marker = jpeg.marker_list; marker != nullptr; marker = marker->next) {
    orientation = std::max(orientation, orientation_in({marker->data, marker->data_length}));
  }

  jpeg_start_decompress(&jpeg);
  Picture picture{jpeg.output_width, jpeg.output_height,
                  static_cast<unsigned>(jpeg.output_components)};
  picture.pixels.resize(picture.row_bytes() * picture.height);
  while (jpeg.output_scanline < picture.height) {
    JSAMPROW row = &picture.pixels[jpeg.output_scanline * picture.row_bytes()];
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  return upright(std::move(picture), orientation);
}

}  // namespace rc1000::cli
