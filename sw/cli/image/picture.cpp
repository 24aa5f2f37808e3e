#include "sw/cli/image/picture.h"

#include <fmt/core.h>

#include <filesystem>

#include "platform/settings/text.h"

namespace rc1000::cli {

std::string Picture::kind() const {
  return fmt::format("{}-bit {}{}", 8 * sample_bytes, channels < 3 ? "grey" : "RGB",
                     channels % 2 == 0 ? " with alpha" : "");
}

void check_picture_size(std::uint64_t width, std::uint64_t height) {
  if (width == 0 || height == 0) throw BadPicture("has no pixels");
  if (width <= Picture::kMostPixels / height) return;
  throw BadPicture(fmt::format("has {} x {} pixels, which is more than the limit of {}", width,
                               height, Picture::kMostPixels));
}

Picture decode_picture(std::span<const std::uint8_t> file) {
  const std::string_view start(reinterpret_cast<const char*>(file.data()), file.size());
  if (start.starts_with("\x89PNG")) return decode_png(file);
  if (start.starts_with("\xFF\xD8")) return decode_jpeg(file);
  if (start.starts_with("BM")) return decode_bmp(file);
  if (start.size() > 1 && start[0] == 'P' && start[1] >= '1' && start[1] <= '7') {
    return decode_netpbm(file);
  }
  throw BadPicture(file.empty() ? "is empty" : "is not a PNG, BMP, PPM, PGM or JPEG image");
}

Encoder encoder_for(const std::string& path, const Picture& picture) {
  const std::string ending = platform::lowered(std::filesystem::path(path).extension().string());
  const auto only_if = [&](bool fits, Encoder encoder) {
    if (fits) return encoder;
    throw BadPicture(fmt::format("cannot hold {} exactly; name a .png file", picture.kind()));
  };
  if (ending == ".png" || ending.empty()) return encode_png;
  if (ending == ".pgm") return only_if(picture.channels == 1, encode_netpbm);
  if (ending == ".ppm" || ending == ".pnm") {
    return only_if(picture.channels % 2 == 1, encode_netpbm);
  }
  if (ending == ".bmp") {
    return only_if(picture.channels == 3 && picture.sample_bytes == 1, encode_bmp);
  }
  throw BadPicture("is not named as a lossless format; end it in .png, .ppm, .pgm or .bmp");
}

}  // namespace rc1000::cli
