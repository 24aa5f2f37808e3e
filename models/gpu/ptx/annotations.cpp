#include "models/gpu/ptx/annotations.h"

#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace rc1000::ptx {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ArgumentNote, name, type, qualifiers)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KernelNote, arguments, required_group_size)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Annotations, compiler, kernels, sources)

constexpr std::string_view kAnnotationMark = "// rc1000: ";

Annotations Annotations::in(std::string_view text) {
  Annotations all;
  for (const std::string_view line : split_list(text, "\n")) {
    if (!line.starts_with(kAnnotationMark)) continue;
    try {
      auto unit = nlohmann::json::parse(line.substr(kAnnotationMark.size())).get<Annotations>();
      all.compiler = unit.compiler;
      all.kernels.merge(unit.kernels);
      all.sources.merge(unit.sources);
    } catch (const nlohmann::json::exception&) {
      throw Error(RC1000_E_UNSUPPORTED, "the annotations of the PTX are malformed");
    }
  }
  return all;
}

std::string Annotations::as_comment() const {
  return fmt::format(
      "{}{}\n", kAnnotationMark,
      nlohmann::json(*this).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace));
}

std::string Annotations::source_line(const std::string& file, std::uint32_t line) const {
  const auto found = sources.find(file);
  if (found == sources.end() || line == 0 || line > found->second.size()) return {};
  return std::string(trimmed(found->second[line - 1]));
}

}  // namespace rc1000::ptx
