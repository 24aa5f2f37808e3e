#include "sw/explore/area.h"

#include <algorithm>
#include <array>

namespace rc1000::explore {

AreaEstimate estimate_area(const rc1000_design& design, const Family& family) {
  AreaEstimate estimate{design.name, family, synthesise(std::array{&design}, family).front()};
  const std::vector<Part>& parts = estimate.parts;
  estimate.own = parts.at(design.kind != RC1000_DESIGN_BOARD && parts.size() > 1 ? 1 : 0);
  if (&family != &families().front()) return estimate;
  estimate.fits = std::ranges::all_of(kXcv2000e, [&parts](const Capacity& capacity) {
    return parts.front().*capacity.used <= capacity.available;
  });
  return estimate;
}

}  // namespace rc1000::explore
