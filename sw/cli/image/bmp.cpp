// Uncompressed BMP. It has no place for text, so the note follows the pixels, where viewers ignore
// it.
//
// stb is not used: it gives wrong colours for some palettes, and makes up what a file lacks.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <cstring>

#include "sw/cli/image/picture.h"

namespace rc1000::cli {
namespace {

// The file's header, then the start of the image's.
struct [[gnu::packed]] BmpHeader {
  std::array<char, 2> magic = {'B', 'M'};
  std::uint32_t file_bytes = 0;
  std::uint32_t reserved = 0;
  std::uint32_t pixels_offset = sizeof(BmpHeader);
  std::uint32_t info_bytes = 40;
  std::int32_t width = 0;
  std::int32_t height = 0;  // below zero if the top row comes first
  std::uint16_t planes = 1;
  std::uint16_t bits = 24;
  std::uint32_t compression = 0;
  std::array<std::uint8_t, 20> unused{};

  std::uint64_t row_bytes() const { return (std::llabs(width) * bits + 31) / 32 * 4; }
};

constexpr std::size_t kInfoOffset = offsetof(BmpHeader, info_bytes);
// Its fields are narrower, and its colours have 3 bytes.
constexpr std::uint32_t kOs2InfoBytes = 12;
constexpr std::uint32_t kInfoBytesWithAlpha = 56;
// A "compression" that only says where each colour's bits are.
constexpr std::uint32_t kBitFields = 3;

using Masks = std::array<std::uint32_t, 4>;  // of red, green, blue and alpha

template <typename Field>
Field bmp_field(std::span<const std::uint8_t> file, std::size_t offset) {
  Field value{};
  if (offset + sizeof value > file.size()) throw BadPicture("is cut short");
  std::memcpy(&value, &file[offset], sizeof value);
  return value;
}

BmpHeader bmp_header(std::span<const std::uint8_t> file) {
  if (bmp_field<std::uint32_t>(file, kInfoOffset) != kOs2InfoBytes) {
    return bmp_field<BmpHeader>(file, 0);
  }
  const auto fields = bmp_field<std::array<std::uint16_t, 4>>(file, offsetof(BmpHeader, width));
  return {.pixels_offset = bmp_field<std::uint32_t>(file, offsetof(BmpHeader, pixels_offset)),
          .info_bytes = kOs2InfoBytes,
          .width = fields[0],
          .height = fields[1],
          .bits = fields[3]};
}

void check_bmp(const BmpHeader& header) {
  check_picture_size(std::max(0, +header.width), std::llabs(header.height));
  if (header.compression != 0 && header.compression != kBitFields) {
    throw BadPicture("is a compressed BMP image; save it without compression, or as PNG");
  }
  const unsigned bits = header.bits;
  if ((bits != 24 && (!std::has_single_bit(bits) || bits > 32)) ||
      (header.info_bytes != kOs2InfoBytes && header.info_bytes < sizeof header - kInfoOffset) ||
      header.pixels_offset < kInfoOffset + header.info_bytes) {
    throw BadPicture("is a BMP image whose header is damaged, or of an unknown kind");
  }
}

Masks masks_of(std::span<const std::uint8_t> file, const BmpHeader& header) {
  if (header.compression != kBitFields || header.bits <= 8) {
    return header.bits == 16 ? Masks{0x7C00, 0x3E0, 0x1F, 0} : Masks{0xFF0000, 0xFF00, 0xFF, 0};
  }
  Masks masks{};
  for (std::size_t i = 0; i < (header.info_bytes >= kInfoBytesWithAlpha ? 4U : 3U); ++i) {
    masks[i] = bmp_field<std::uint32_t>(file, sizeof header + 4 * i);
    if (std::popcount(masks[i]) > 8) throw BadPicture("is a BMP image with over 8 bits a colour");
  }
  return masks;
}

// It fills the room between the headers and the pixels. Colours are as 24-bit pixels are.
std::vector<std::uint32_t> palette_of(std::span<const std::uint8_t> file, const BmpHeader& header) {
  const std::size_t entry_bytes = header.info_bytes == kOs2InfoBytes ? 3 : 4;
  std::vector<std::uint32_t> palette;
  for (std::size_t at = kInfoOffset + header.info_bytes;
       at + entry_bytes <= header.pixels_offset && palette.size() < 256; at += entry_bytes) {
    palette.push_back(bmp_field<std::uint32_t>(file, at));
  }
  return palette;
}

std::uint32_t pixel_in(const std::uint8_t* row, std::size_t x, unsigned bits,
                       std::span<const std::uint32_t> palette) {
  std::uint32_t value = 0;
  std::memcpy(&value, row + x * bits / 8, (bits + 7) / 8);
  if (bits > 8) return value;
  const std::size_t index = value >> (8 - bits - x * bits % 8) & ((1U << bits) - 1);
  if (index >= palette.size()) throw BadPicture("has a pixel whose colour is not in its palette");
  return palette[index];
}

// Scaled to fill 8 bits.
std::uint8_t sample_in(std::uint32_t pixel, std::uint64_t mask) {
  return static_cast<std::uint8_t>(mask != 0 ? ((pixel & mask) * 0xFF + mask / 2) / mask : 0);
}

}  // namespace

Picture decode_bmp(std::span<const std::uint8_t> file) {
  const BmpHeader header = bmp_header(file);
  check_bmp(header);
  const Masks masks = masks_of(file, header);
  Picture picture{static_cast<std::uint32_t>(header.width),
                  static_cast<std::uint32_t>(std::abs(header.height)), masks[3] != 0 ? 4U : 3U};
  const std::uint64_t end = header.pixels_offset + header.row_bytes() * picture.height;
  if (end > file.size()) throw BadPicture("is cut short");

  const auto palette = header.bits <= 8 ? palette_of(file, header) : std::vector<std::uint32_t>();
  picture.pixels.reserve(picture.row_bytes() * picture.height);
  for (std::size_t y = 0; y < picture.height; ++y) {
    const std::size_t stored = header.height < 0 ? y : picture.height - 1 - y;
    const std::uint8_t* row = &file[header.pixels_offset + stored * header.row_bytes()];
    for (std::size_t x = 0; x < picture.width; ++x) {
      const std::uint32_t pixel = pixel_in(row, x, header.bits, palette);
      for (const std::uint32_t mask : std::span(masks).first(picture.channels)) {
        picture.pixels.push_back(sample_in(pixel, mask));
      }
    }
  }
  const std::string trailer(file.begin() + static_cast<std::ptrdiff_t>(end), file.end());
  if (trailer.starts_with(fmt::format("{} ", kNoteKeyword))) {
    picture.note = trailer.substr(kNoteKeyword.size() + 1);
  }
  return picture;
}

Bytes encode_bmp(const Picture& picture) {
  BmpHeader header{.width = static_cast<std::int32_t>(picture.width),
                   .height = static_cast<std::int32_t>(picture.height)};
  Bytes file(sizeof header + header.row_bytes() * picture.height);
  auto pixel = picture.pixels.begin();
  for (std::size_t stored = picture.height; stored-- > 0;) {
    std::uint8_t* out = &file[sizeof header + stored * header.row_bytes()];
    for (std::size_t x = 0; x < picture.width; ++x, pixel += 3) {
      out = std::reverse_copy(pixel, pixel + 3, out);
    }
  }
  const std::string trailer =
      picture.note.empty() ? "" : fmt::format("{} {}", kNoteKeyword, picture.note);
  file.insert(file.end(), trailer.begin(), trailer.end());
  header.file_bytes = static_cast<std::uint32_t>(file.size());
  std::memcpy(file.data(), &header, sizeof header);
  return file;
}

}  // namespace rc1000::cli
