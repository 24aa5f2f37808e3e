// PPM and PGM, binary or as text. The note is a comment.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "platform/settings/text.h"
#include "sw/cli/image/picture.h"

namespace rc1000::cli {
namespace {

class NetpbmText {
 public:
  explicit NetpbmText(std::string_view text) : rest(text) {}

  std::uint64_t number() {
    skip_blanks();
    std::uint64_t value = 0;
    const auto [end, error] = std::from_chars(rest.data(), rest.data() + rest.size(), value);
    if (error != std::errc()) {
      throw BadPicture(rest.empty() ? "is cut short" : "has something else where a number belongs");
    }
    rest.remove_prefix(end - rest.data());
    return value;
  }

  std::string_view rest;
  std::string note;

 private:
  void skip_blanks() {
    for (;;) {
      rest.remove_prefix(std::min(rest.find_first_not_of(" \t\r\n\v\f"), rest.size()));
      if (!rest.starts_with('#')) return;
      const std::string_view comment = rest.substr(0, rest.find_first_of("\r\n"));
      const std::string mark = fmt::format("# {} ", kNoteKeyword);
      if (comment.starts_with(mark)) note = platform::trimmed(comment.substr(mark.size()));
      rest.remove_prefix(comment.size());
    }
  }
};

// Gives each sample the whole range of its bytes. `next` returns the samples in order.
template <typename Next>
void fill_samples(Picture& picture, std::uint64_t most, Next next) {
  const std::uint64_t full = picture.sample_bytes == 1 ? 0xFF : 0xFFFF;
  picture.pixels.resize(picture.row_bytes() * picture.height);
  for (auto out = picture.pixels.begin(); out != picture.pixels.end();) {
    std::uint64_t sample = next();
    if (sample > most) throw BadPicture("has a sample above the largest that its header allows");
    if (most != full) sample = (sample * full + most / 2) / most;
    if (picture.sample_bytes == 2) *out++ = static_cast<std::uint8_t>(sample >> 8);
    *out++ = static_cast<std::uint8_t>(sample);
  }
}

}  // namespace

Picture decode_netpbm(std::span<const std::uint8_t> file) {
  const auto type = static_cast<char>(file[1]);
  const bool is_text = type == '2' || type == '3';
  if (!is_text && type != '5' && type != '6') {
    throw BadPicture("is a PBM or PAM image; convert it to PGM, PPM or PNG");
  }
  NetpbmText text({reinterpret_cast<const char*>(file.data()) + 2, file.size() - 2});
  const std::uint64_t width = text.number();
  const std::uint64_t height = text.number();
  check_picture_size(width, height);
  const std::uint64_t most = text.number();
  if (most == 0 || most > 0xFFFF)
    throw BadPicture("has a largest sample that is not from 1 to 65535");
  Picture picture{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height),
                  type == '3' || type == '6' ? 3U : 1U, most > 0xFF ? 2U : 1U};
  picture.note = text.note;
  if (text.rest.starts_with('#')) {
    text.rest.remove_prefix(std::min(text.rest.find_first_of("\r\n"), text.rest.size()));
  }

  const std::size_t bytes = picture.row_bytes() * picture.height;
  if (text.rest.size() <= bytes) throw BadPicture("is cut short");
  if (is_text) {
    fill_samples(picture, most, [&text] { return text.number(); });
    return picture;
  }
  // One blank ends the header, or two if all its lines end as they do on Windows.
  const bool is_crlf =
      file[2] == '\r' && text.rest.starts_with("\r\n") && text.rest.size() > bytes + 1;
  auto in = file.last(text.rest.size() - (is_crlf ? 2 : 1)).begin();
  fill_samples(picture, most, [&]() -> std::uint64_t {
    const unsigned first = *in++;
    return picture.sample_bytes == 1 ? first : first << 8 | *in++;
  });
  return picture;
}

Bytes encode_netpbm(const Picture& picture) {
  const std::string header =
      fmt::format("P{}\n{}{} {}\n{}\n", picture.channels == 1 ? 5 : 6,
                  picture.note.empty() ? "" : fmt::format("# {} {}\n", kNoteKeyword, picture.note),
                  picture.width, picture.height, picture.sample_bytes == 1 ? 0xFF : 0xFFFF);
  Bytes file(header.begin(), header.end());
  file.insert(file.end(), picture.pixels.begin(), picture.pixels.end());
  return file;
}

}  // namespace rc1000::cli
