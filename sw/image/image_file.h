// Reads and writes the file of an image.
#pragma once

#include "sw/image/image.h"

namespace rc1000::image {

// Identifies the format by the content, and applies the Exif orientation. Throws bad_image(), or
// another Error if the image module cannot be loaded.
Image decode_image(std::span<const std::uint8_t> file);

// Chooses the format by the file name's extension. Throws bad_image() if that format cannot store
// the image's samples and colour profile exactly.
const char* format_for(const std::string& path, const Image& image);

// Throws bad_image() unless the result decodes to the same samples, colour profile and note.
Bytes encode_image(const char* format, const Image& image);

}  // namespace rc1000::image
