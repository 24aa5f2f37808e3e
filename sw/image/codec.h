// The interface of lib/rc1000/image.so. It is a module because loading GraphicsMagick and its
// dependencies would slow the start of every command.
#pragma once

#include <string>
#include <string_view>

#include "sw/image/image.h"

namespace rc1000::image {

// `format` is a GraphicsMagick format name, such as "PNG". Both functions throw bad_image() or
// std::bad_alloc.
struct Codec {
  Image (*decode)(const std::string& format, std::string_view file);
  Bytes (*encode)(const std::string& format, const Image& image);
};

}  // namespace rc1000::image

extern "C" [[gnu::visibility("default")]] const rc1000::image::Codec rc1000_image_codec;
