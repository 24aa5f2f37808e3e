// PNG, by libpng. A palette, a transparent colour and depths below 8 are expanded. The note is a
// text chunk.
#include <fmt/core.h>
#include <png.h>

#include <algorithm>

#include "sw/cli/image/picture.h"

namespace rc1000::cli {
namespace {

// libpng's handler must not return, and leaves its structures fit to be destroyed.
[[noreturn]] void on_png_error(png_structp /*png*/, png_const_charp message) {
  throw BadPicture(fmt::format("is a damaged PNG image: {}", message));
}

void on_png_warning(png_structp /*png*/, png_const_charp /*message*/) {}

struct PngCodec {
  explicit PngCodec(bool reading)
      : reads(reading),
        png((reads ? png_create_read_struct : png_create_write_struct)(
            PNG_LIBPNG_VER_STRING, nullptr, on_png_error, on_png_warning)),
        info(png_create_info_struct(png)) {
    if (info == nullptr) throw std::bad_alloc();
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);  // ours is on their product
  }
  ~PngCodec() {
    reads ? png_destroy_read_struct(&png, &info, nullptr) : png_destroy_write_struct(&png, &info);
  }
  PngCodec(const PngCodec&) = delete;
  PngCodec& operator=(const PngCodec&) = delete;

  bool reads;
  png_structp png;
  png_infop info;
};

void take_png_bytes(png_structp png, png_bytep data, std::size_t count) {
  auto& rest = *static_cast<std::span<const std::uint8_t>*>(png_get_io_ptr(png));
  if (count > rest.size()) throw BadPicture("is cut short");
  std::ranges::copy(rest.first(count), data);
  rest = rest.subspan(count);
}

void give_png_bytes(png_structp png, png_bytep data, std::size_t count) {
  Bytes& file = *static_cast<Bytes*>(png_get_io_ptr(png));
  file.insert(file.end(), data, data + count);
}

std::string note_in(const PngCodec& codec) {
  png_textp texts = nullptr;
  const int count = png_get_text(codec.png, codec.info, &texts, nullptr);
  for (const png_text& text : std::span(texts, count)) {
    if (text.key == kNoteKeyword) return text.text;
  }
  return {};
}

}  // namespace

Picture decode_png(std::span<const std::uint8_t> file) {
  const PngCodec codec(true);
  png_set_read_fn(codec.png, &file, take_png_bytes);
  // Other chunks would be inflated for nothing, and before the size is known.
  png_set_keep_unknown_chunks(codec.png, PNG_HANDLE_CHUNK_NEVER, nullptr, -1);
  png_set_keep_unknown_chunks(codec.png, PNG_HANDLE_CHUNK_AS_DEFAULT,
                              reinterpret_cast<png_const_bytep>("tEXt"), 1);
  png_read_info(codec.png, codec.info);
  Picture picture{png_get_image_width(codec.png, codec.info),
                  png_get_image_height(codec.png, codec.info)};
  check_picture_size(picture.width, picture.height);

  png_set_expand(codec.png);
  const int passes = png_set_interlace_handling(codec.png);
  png_read_update_info(codec.png, codec.info);
  picture.channels = png_get_channels(codec.png, codec.info);
  picture.sample_bytes = png_get_bit_depth(codec.png, codec.info) / 8;
  picture.pixels.resize(picture.row_bytes() * picture.height);
  for (int pass = 0; pass < passes; ++pass) {
    for (std::size_t row = 0; row < picture.height; ++row) {
      png_read_row(codec.png, &picture.pixels[row * picture.row_bytes()], nullptr);
    }
  }
  png_read_end(codec.png, codec.info);
  picture.note = note_in(codec);
  return picture;
}

Bytes encode_png(const Picture& picture) {
  constexpr int kColourTypes[] = {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_GRAY_ALPHA,
                                  PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGB_ALPHA};
  const PngCodec codec(false);
  Bytes file;
  png_set_write_fn(codec.png, &file, give_png_bytes, [](png_structp) {});
  png_set_IHDR(codec.png, codec.info, picture.width, picture.height,
               static_cast<int>(8 * picture.sample_bytes), kColourTypes[picture.channels - 1],
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (!picture.note.empty()) {
    std::string keyword(kNoteKeyword);
    std::string note = picture.note;
    const png_text text{PNG_TEXT_COMPRESSION_NONE, keyword.data(), note.data()};
    png_set_text(codec.png, codec.info, &text, 1);
    // Only an encrypted image has a note, and trying to compress noise is slow.
    png_set_compression_level(codec.png, 0);
    png_set_filter(codec.png, PNG_FILTER_TYPE_DEFAULT, PNG_FILTER_NONE);
  }
  png_write_info(codec.png, codec.info);
  for (std::size_t row = 0; row < picture.height; ++row) {
    png_write_row(codec.png, &picture.pixels[row * picture.row_bytes()]);
  }
  png_write_end(codec.png, nullptr);
  return file;
}

}  // namespace rc1000::cli
