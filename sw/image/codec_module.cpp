// lib/rc1000/image.so: the only code that calls GraphicsMagick ("the library" below). The "note" is
// a line of text in an encrypted image that records how its cipher key was derived.
#include <fmt/core.h>
#include <magick/api.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <sstream>

#include "base/bits.h"
#include "sw/image/codec.h"

namespace rc1000::image {
namespace {

using namespace std::string_view_literals;
using MagickImage = std::unique_ptr<::Image, decltype(&DestroyImageList)>;

static_assert(QuantumDepth == 16, "GraphicsMagick must be built with --with-quantum-depth=16");

// By the number of channels.
constexpr QuantumType kLayouts[] = {GrayQuantum, GrayAlphaQuantum, RGBQuantum, RGBAQuantum};
constexpr ImageType kTypes[] = {GrayscaleType, GrayscaleMatteType, TrueColorType,
                                TrueColorMatteType};

// The keyword of the note's text chunk in PNG, and the note's prefix in the other formats.
constexpr const char* kNoteKeyword = "rc1000";
constexpr std::string_view kNotePrefix = "rc1000 ";

// The options and the error status of one read or write. `failure` starts an error's message.
struct Operation {
  Operation(const std::string& format, std::string failure) : failure(std::move(failure)) {
    InitializeMagickEx(nullptr, MAGICK_OPT_NO_SIGNAL_HANDER, nullptr);
    // Without these two limits, unencrypted pixels that do not fit in memory go to a temporary
    // file.
    SetMagickResourceLimit(DiskResource, 0);
    SetMagickResourceLimit(MapResource, 0);
    SetMagickResourceLimit(ThreadsResource, 1);
    GetExceptionInfo(&status);
    options.reset(CloneImageInfo(nullptr));
    MagickStrlCpy(options->magick, format.c_str(), sizeof options->magick);
  }
  ~Operation() { DestroyExceptionInfo(&status); }

  void check(bool succeeded) const {
    if (succeeded && status.severity < ErrorException) return;
    const std::string reason = status.reason != nullptr ? status.reason : "unknown error";
    if (reason.starts_with("Memory") || reason.starts_with("Disk")) throw std::bad_alloc();
    throw bad_image("{}: {}", failure, reason);
  }

  MagickImage own(::Image* image) {
    MagickImage owned(image, DestroyImageList);
    if (owned) GetImageException(image, &status);
    check(owned != nullptr);
    return owned;
  }

  std::string failure;
  ExceptionInfo status{};
  std::unique_ptr<ImageInfo, decltype(&DestroyImageInfo)> options{nullptr, DestroyImageInfo};
};

std::string attribute_of(const ::Image& image, const char* key) {
  const ImageAttribute* attribute = GetImageAttribute(&image, key);
  return attribute != nullptr ? attribute->value : "";
}

// After a JPEG warning the library fills in missing pixels, so warnings are treated as errors. The
// exceptions are PNG warnings, and two JPEG warnings that valid camera files cause.
bool is_harmless(const std::string& format, std::string_view warning) {
  return format == "PNG" || warning.ends_with("extraneous bytes before marker 0xd9") ||
         warning.starts_with("Invalid SOS parameters");
}

// Calls the decoder directly, because BlobToImage() may choose another by the content.
MagickImage read_one_image(Operation& read, const std::string& format, std::string_view file) {
  const MagickInfo* coder = GetMagickInfo(format.c_str(), &read.status);
  read.check(coder != nullptr);
  ImageInfo& options = *read.options;
  // The library reports only the first JPEG warning, so a harmless one could hide a truncated file.
  // A second start marker is appended, so that reading past the end of the file is an error.
  std::string input = std::string(file) + (format == "JPEG" ? "\xFF\xD8" : "");
  options.blob = reinterpret_cast<decltype(options.blob)>(input.data());
  options.length = input.size();
  options.ping = MagickTrue;
  options.subrange = 1;
  SetMagickResourceLimit(PixelsResource, INT64_MAX);
  const MagickImage header = read.own(coder->decoder(&options, &read.status));
  if (header->columns * header->rows > Image::kMaxPixels) {
    throw bad_image("has {} x {} pixels, which is more than the limit of {}", header->columns,
                    header->rows, Image::kMaxPixels);
  }
  options.ping = MagickFalse;
  options.subrange = 2;
  SetMagickResourceLimit(PixelsResource, Image::kMaxPixels);  // for a second image
  MagickImage image = read.own(coder->decoder(&options, &read.status));
  read.check(read.status.reason == nullptr || is_harmless(format, read.status.reason));
  if (image->next != nullptr) throw bad_image("has more than one image; save each on its own");
  return image;
}

// The library silently ignores some PNG chunks: those of an animation, Exif, UTF-8 text, and any
// that it does not know.
void read_ignored_png_chunks(std::string_view file, ::Image& from, Image& to) {
  constexpr std::size_t kSignatureBytes = 8;
  constexpr std::size_t kFrameBytes = 12;  // a chunk's length, type and checksum
  // The library reads these, or they only describe the pixels or the file.
  constexpr std::string_view kHandled =
      "IHDR PLTE IDAT IEND tRNS iCCP sRGB gAMA cHRM pHYs tEXt zTXt sBIT hIST bKGD tIME";
  std::string_view rest = file.substr(kSignatureBytes);
  for (std::string_view type; type != "IEND" && rest.size() >= kFrameBytes;) {
    const std::size_t length = from_big_endian(rest.substr(0, 4));
    type = rest.substr(4, 4);
    if (type == "acTL") throw bad_image("has more than one frame; save each on its own");
    if (type == "eXIf") {
      const std::string exif = std::string("Exif\0\0"sv).append(rest.substr(8, length));
      SetImageProfile(&from, "EXIF", reinterpret_cast<const unsigned char*>(exif.data()),
                      exif.size());
    } else if (type == "iTXt") {
      to.metadata.insert(rest.substr(8).starts_with("XML:com.adobe.xmp") ? "XMP data" : "text");
    } else if (kHandled.find(type) == std::string_view::npos) {
      to.metadata.insert(fmt::format("a {} chunk", type));
    }
    rest.remove_prefix(std::min(rest.size(), kFrameBytes + length));
  }
  if (!rest.empty()) to.metadata.insert("data after the end of the image");
}

// BMP has no place for text, so the note follows the pixels, where viewers ignore it.
std::string note_after_bmp(std::string_view file) {
  constexpr std::size_t kLongestNote = 128;
  const std::size_t at = file.find(kNotePrefix, file.size() - std::min(file.size(), kLongestNote));
  return at != file.npos ? std::string(file.substr(at + kNotePrefix.size())) : "";
}

void read_text(const ::Image& from, Image& to) {
  for (const auto* text = GetImageAttribute(&from, nullptr); text != nullptr; text = text->next) {
    const std::string_view key = text->key;
    if (key == kNoteKeyword) {
      to.note = text->value;
    } else if (key == "comment") {
      std::istringstream lines(text->value);
      for (std::string line; std::getline(lines >> std::ws, line);) {
        if (!line.starts_with(kNotePrefix))
          to.metadata.insert("comments");
        else
          to.note = line.substr(kNotePrefix.size(), line.find('\r') - kNotePrefix.size());
      }
    } else if (!key.starts_with("png:") && !key.starts_with("JPEG-") && !key.starts_with("EXIF:")) {
      to.metadata.insert("text");  // keys with those prefixes are the library's own
    }
  }
}

void read_profiles(const ::Image& from, Image& to, bool is_rotated) {
  constexpr std::size_t kExifBytesWithOneEntry = 32;
  const std::unique_ptr<void, decltype(&DeallocateImageProfileIterator)> profiles(
      AllocateImageProfileIterator(&from), DeallocateImageProfileIterator);
  const char* name = nullptr;
  const unsigned char* data = nullptr;
  std::size_t bytes = 0;
  while (profiles && NextImageProfile(profiles.get(), &name, &data, &bytes) != MagickFail) {
    if (name == "ICM"sv || name == "ICC"sv) {
      to.colour_profile.assign(data, data + bytes);
    } else if (name != "EXIF"sv || !is_rotated || bytes > kExifBytesWithOneEntry) {
      to.metadata.insert(fmt::format("{} data", name == "EXIF"sv ? "Exif" : name));
    }
  }
  // Viewers assume these sRGB values for an output without a profile.
  const auto differs = [&](double value, double srgb) {
    return to.colour_profile.empty() && value != 0 && std::abs(value - srgb) > 0.005;
  };
  if (differs(from.gamma, 0.4545)) to.metadata.insert("gamma");
  if (differs(from.chromaticity.green_primary.x, 0.3)) to.metadata.insert("colour primaries");
}

// Returns the number of channels that the file declares. The pixel values must not decide this,
// because even encrypted pixels can happen to be all grey or all opaque.
unsigned channels_of(Operation& read, ::Image& from, const std::string& format, bool has_note) {
  if (from.colorspace == CMYKColorspace) throw bad_image("is in CMYK; convert it to RGB or grey");
  const std::string png_type = attribute_of(from, "png:IHDR.color-type-orig");
  const bool grey = format == "PGM" || png_type == "0" || png_type == "4" ||
                    attribute_of(from, "JPEG-Colorspace-Name") == "GRAYSCALE";
  const unsigned colours = grey ? 1 : 3;
  if (!from.matte) return colours;
  const PixelPacket* first = AcquireImagePixels(&from, 0, 0, from.columns, from.rows, &read.status);
  read.check(first != nullptr);
  const auto all_have = [&](Quantum opacity) {
    return std::all_of(first, first + from.columns * from.rows,
                       [&](const PixelPacket& pixel) { return pixel.opacity == opacity; });
  };
  // The library reports the transparent colour of an 8-bit RGB PNG, but does not apply it.
  if (png_type == "2" && from.depth == 8 && all_have(OpaqueOpacity)) {
    throw bad_image("is an RGB PNG image with a transparent colour; save it with an alpha channel");
  }
  // It reports alpha for every RLE BMP, and for the unused fourth byte of a 32-bit one.
  const bool unused =
      format == "BMP" && !has_note &&
      (all_have(TransparentOpacity) || (from.colors > 0 && all_have(OpaqueOpacity)));
  return unused ? colours : colours + 1;
}

Image decode(const std::string& format, std::string_view file) {
  Operation read(format, fmt::format("is truncated, or is a {} image that cannot be read", format));
  MagickImage from = read_one_image(read, format, file);
  // The library reads such a file as if it had 8 pixels in a byte.
  if (from->depth == 1 && (file.starts_with("P5") || file.starts_with("P6"))) {
    throw bad_image("is a binary PGM or PPM image whose largest sample is 1; convert it to PNG");
  }
  Image image;
  if (format == "PNG") read_ignored_png_chunks(file, *from, image);
  if (format == "BMP") image.note = note_after_bmp(file);
  read_text(*from, image);
  // An encrypted image is not rotated, because its stored order is that of the key stream.
  const int orientation =
      image.note.empty() ? std::atoi(attribute_of(*from, "EXIF:Orientation").c_str()) : 0;
  read_profiles(*from, image, orientation != 0);
  image.channels = channels_of(read, *from, format, !image.note.empty());
  image.sample_bytes = from->depth > 8 ? 2 : 1;
  image.x_resolution = from->x_resolution;
  image.y_resolution = from->y_resolution;
  image.resolution_unit = from->units;
  if (orientation > TopLeftOrientation && orientation <= LeftBottomOrientation) {
    from = read.own(AutoOrientImage(from.get(), OrientationType(orientation), &read.status));
    if (orientation >= LeftTopOrientation) std::swap(image.x_resolution, image.y_resolution);
  }
  image.width = from->columns;
  image.height = from->rows;
  image.pixels.resize(image.row_bytes() * image.height);
  read.check(AcquireImagePixels(from.get(), 0, 0, image.width, image.height, &read.status) &&
             ExportImagePixelArea(from.get(), kLayouts[image.channels - 1], 8 * image.sample_bytes,
                                  image.pixels.data(), nullptr, nullptr));
  return image;
}

Bytes encode(const std::string& format, const Image& image) {
  Operation write(format, fmt::format("cannot be written as a {} image of {} x {} pixels", format,
                                      image.width, image.height));
  // Unless it is given a type, the library chooses the smallest one that holds the pixels.
  write.options->type = kTypes[image.channels - 1];
  const MagickImage to = write.own(AllocateImage(write.options.get()));
  to->columns = image.width;
  to->rows = image.height;
  to->depth = 8 * image.sample_bytes;
  to->matte = image.has_alpha();
  to->x_resolution = image.x_resolution;
  to->y_resolution = image.y_resolution;
  to->units = ResolutionType(image.resolution_unit);
  write.check(SetImagePixelsEx(to.get(), 0, 0, image.width, image.height, &write.status) &&
              ImportImagePixelArea(to.get(), kLayouts[image.channels - 1], to->depth,
                                   image.pixels.data(), nullptr, nullptr) &&
              SyncImagePixelsEx(to.get(), &write.status));
  if (!image.colour_profile.empty()) {
    SetImageProfile(to.get(), "ICM", image.colour_profile.data(), image.colour_profile.size());
  }
  const std::string marked = image.note.empty() ? "" : std::string(kNotePrefix) + image.note;
  if (!marked.empty() && format == "PNG") {
    SetImageAttribute(to.get(), kNoteKeyword, image.note.c_str());
    write.options->quality = 0;  // noise does not compress
  } else if (!marked.empty()) {
    SetImageAttribute(to.get(), "comment", (" " + marked).c_str());
  }

  std::size_t bytes = 0;
  const std::unique_ptr<void, decltype(&MagickFree)> blob(
      ImageToBlob(write.options.get(), to.get(), &bytes, &write.status), MagickFree);
  GetImageException(to.get(), &write.status);
  write.check(blob != nullptr);
  const auto* first = static_cast<const std::uint8_t*>(blob.get());
  Bytes file(first, first + bytes);
  if (format == "BMP") file.insert(file.end(), marked.begin(), marked.end());
  return file;
}

}  // namespace
}  // namespace rc1000::image

const rc1000::image::Codec rc1000_image_codec = {rc1000::image::decode, rc1000::image::encode};
