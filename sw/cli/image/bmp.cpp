// BMP, by stb. It has no place for text, so the note follows the pixels, where viewers ignore it.
#include <fmt/core.h>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <cstdlib>
#include <cstring>
#include <memory>

#include "sw/cli/image/picture.h"

namespace rc1000::cli {
namespace {

// stb makes up what a file lacks, so the header is looked at here first.
struct BmpLayout {
  std::uint64_t width;
  std::uint64_t height;
  std::uint64_t end;  // of the pixels
};

template <typename Field>
Field bmp_field(std::span<const std::uint8_t> file, std::size_t offset) {
  Field value{};
  if (offset + sizeof value > file.size()) throw BadPicture("is cut short");
  std::memcpy(&value, &file[offset], sizeof value);
  return value;
}

BmpLayout layout_of(std::span<const std::uint8_t> file) {
  constexpr std::uint32_t kOs2HeaderBytes = 12;  // whose fields are narrower
  const bool is_os2 = bmp_field<std::uint32_t>(file, 14) == kOs2HeaderBytes;
  const auto side = [&](std::size_t number) -> std::uint64_t {
    return is_os2 ? bmp_field<std::uint16_t>(file, 18 + 2 * number)
                  : std::llabs(bmp_field<std::int32_t>(file, 18 + 4 * number));
  };
  const std::uint64_t bits = bmp_field<std::uint16_t>(file, is_os2 ? 24 : 28);
  const std::uint32_t compression = is_os2 ? 0 : bmp_field<std::uint32_t>(file, 30);
  check_picture_size(side(0), side(1));
  if (compression != 0 && compression != 3) {  // which only gives each colour's bits
    throw BadPicture("is a compressed BMP image; save it without compression, or as PNG");
  }
  const std::uint64_t row_bytes = (side(0) * bits + 31) / 32 * 4;
  return {side(0), side(1), bmp_field<std::uint32_t>(file, 10) + row_bytes * side(1)};
}

}  // namespace

Picture decode_bmp(std::span<const std::uint8_t> file) {
  const BmpLayout layout = layout_of(file);
  if (layout.end > file.size()) throw BadPicture("is cut short");

  int width = 0;
  int height = 0;
  int channels = 0;
  const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
      stbi_load_from_memory(file.data(), static_cast<int>(file.size()), &width, &height, &channels,
                            0),
      stbi_image_free);
  if (!pixels) {
    throw BadPicture(fmt::format("is a BMP image that cannot be read: {}", stbi_failure_reason()));
  }
  Picture picture{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
                  static_cast<unsigned>(channels)};
  picture.pixels.assign(pixels.get(), pixels.get() + picture.row_bytes() * picture.height);

  const std::string trailer(file.begin() + static_cast<std::ptrdiff_t>(layout.end), file.end());
  if (trailer.starts_with(fmt::format("{} ", kNoteKeyword))) {
    picture.note = trailer.substr(kNoteKeyword.size() + 1);
  }
  return picture;
}

Bytes encode_bmp(const Picture& picture) {
  const auto append = [](void* context, void* data, int count) {
    Bytes& file = *static_cast<Bytes*>(context);
    file.insert(file.end(), static_cast<std::uint8_t*>(data),
                static_cast<std::uint8_t*>(data) + count);
  };
  Bytes file;
  stbi_write_bmp_to_func(append, &file, static_cast<int>(picture.width),
                         static_cast<int>(picture.height), static_cast<int>(picture.channels),
                         picture.pixels.data());
  if (picture.note.empty()) return file;
  const std::string trailer = fmt::format("{} {}", kNoteKeyword, picture.note);
  file.insert(file.end(), trailer.begin(), trailer.end());
  const auto length = static_cast<std::uint32_t>(file.size());
  std::memcpy(&file[2], &length, sizeof length);
  return file;
}

}  // namespace rc1000::cli
