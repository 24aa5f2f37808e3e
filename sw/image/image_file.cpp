#include "sw/image/image_file.h"

#include <dlfcn.h>

#include <filesystem>
#include <regex>
#include <tuple>

#include "base/text.h"
#include "platform/machine/installation.h"
#include "sw/image/codec.h"

namespace rc1000::image {
namespace {

const Codec& codec() {
  const std::filesystem::path file = platform::library_folder() / "rc1000/image.so";
  void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  const void* symbol = module != nullptr ? dlsym(module, "rc1000_image_codec") : nullptr;
  if (symbol != nullptr) return *static_cast<const Codec*>(symbol);
  throw run_failed("cannot load the image module ({}); install GraphicsMagick and rc1000 again",
                   dlerror());
}

// Rejects binary PGM and PPM headers that GraphicsMagick would misread. It assumes that exactly one
// byte separates the header's last number from the first sample.
void check_end_of_header(std::string_view file) {
  if (file.substr(2).starts_with("\r\n")) {
    throw bad_image("is a binary PGM or PPM image with CR LF line endings; convert it to PNG");
  }
  static const std::regex kCommentLast(R"(^P[56]((\s|#.*\n)+\d+){3}#)");
  if (std::regex_search(std::string(file.substr(0, 1024)), kCommentLast)) {
    throw bad_image(
        "is a binary PGM or PPM image whose header ends in a comment; convert it to PNG");
  }
}

// Detects the format. GraphicsMagick's own detection is not used, because it would choose from all
// of its decoders, and some of those run other programs.
const char* format_of(std::string_view file) {
  if (file.starts_with("\x89PNG")) return "PNG";
  if (file.starts_with("\xFF\xD8")) return "JPEG";
  const std::string_view magic = file.substr(0, 2);
  if (magic == "BM") return "BMP";
  if (magic == "P5" || magic == "P6") check_end_of_header(file);
  if (magic == "P2" || magic == "P5") return "PGM";
  if (magic == "P3" || magic == "P6") return "PPM";
  if (magic == "P1" || magic == "P4" || magic == "P7") {
    throw bad_image("is a PBM or PAM image; convert it to PGM, PPM or PNG");
  }
  throw bad_image("{}", file.empty() ? "is empty" : "is not a PNG, BMP, PPM, PGM or JPEG image");
}

}  // namespace

Image decode_image(std::span<const std::uint8_t> file) {
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  const char* format = format_of(text);
  return codec().decode(format, text);
}

const char* format_for(const std::string& path, const Image& image) {
  const std::string ending = lowered(std::filesystem::path(path).extension().string());
  const auto only_if = [&](bool fits, const char* format) {
    if (fits && image.colour_profile.empty()) return format;
    throw bad_image("cannot hold {}; name a .png file",
                    fits ? "the image's colour profile" : image.kind() + " exactly");
  };
  if (ending == ".png" || ending.empty()) return "PNG";
  if (ending == ".pgm") return only_if(image.channels == 1, "PGM");
  if (ending == ".ppm" || ending == ".pnm") {
    return only_if(!image.has_alpha(), image.channels == 1 ? "PGM" : "PPM");
  }
  if (ending == ".bmp") return only_if(image.channels >= 3 && image.sample_bytes == 1, "BMP");
  throw bad_image("is not named as a lossless format; end it in .png, .ppm, .pgm or .bmp");
}

Bytes encode_image(const char* format, const Image& image) {
  const auto content = [](const Image& of) {
    return std::tie(of.width, of.channels, of.sample_bytes, of.pixels, of.note);
  };
  Bytes file = codec().encode(format, image);
  const Image again = decode_image(file);
  if (content(again) == content(image) && again.colour_profile == image.colour_profile) return file;
  throw bad_image("cannot be written as {}: the {} would change", format,
                  content(again) == content(image) ? "colour profile" : "samples");
}

}  // namespace rc1000::image
