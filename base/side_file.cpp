#include "base/side_file.h"

#include <fmt/core.h>
#include <zlib.h>

#include <fstream>

#include "base/files.h"

namespace rc1000 {
namespace {

std::string checksum_line(const SideFileKind& kind, std::string_view text) {
  const auto checksum = crc32_z(0, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return fmt::format("{} rc1000 {}, checksum {:08x}{}\n", kind.comment_start, kind.title, checksum,
                     kind.comment_end);
}

}  // namespace

std::string SideFileKind::with_checksum(std::string text) const {
  return text.append(checksum_line(*this, text));
}

bool SideFileKind::may_write(const std::filesystem::path& file) const {
  constexpr std::uintmax_t kLargestBytes = std::uintmax_t{1} << 30;
  std::error_code failed;
  if (!exists(symlink_status(file, failed))) return true;
  const std::size_t line_bytes = checksum_line(*this, "").size();
  const std::uintmax_t size = file_size(file, failed);
  if (failed || size < line_bytes || size > kLargestBytes) return false;
  std::string text(size, '\0');
  std::ifstream(file, std::ios::binary).read(text.data(), static_cast<std::streamsize>(size));
  return text.ends_with(checksum_line(*this, std::string_view(text).substr(0, size - line_bytes)));
}

std::filesystem::path SideFileKind::writable_name(const std::filesystem::path& preferred) const {
  unsigned number = 1;
  while (!may_write(numbered(preferred, number))) ++number;
  return numbered(preferred, number);
}

}  // namespace rc1000
