#include "sw/explore/sweep_results.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/quoting.h"
#include "base/units.h"
#include "sw/jobs/devices.h"

namespace rc1000::explore {
namespace {

// The columns that follow those of the varied parameters.
constexpr const char* kSweepColumns[] = {"device",
                                         "model",
                                         "bytes",
                                         "total_s",
                                         "upload_s",
                                         "processing_s",
                                         "download_s",
                                         "scatter_s",
                                         "gather_s",
                                         "with_transfers_mibps",
                                         "without_transfers_mibps",
                                         "bare_core_mibps",
                                         "bottleneck",
                                         "processing_bottleneck",
                                         "verified",
                                         "beyond_rating",
                                         "luts",
                                         "flip_flops",
                                         "block_rams",
                                         "fits_xcv2000e",
                                         "on_front_with_transfers",
                                         "on_front_without_transfers",
                                         "warnings",
                                         "error"};

SweepRow row_for(const SweepPlan& plan, const Point& point, const Outcome& outcome) {
  SweepRow row;
  for (std::size_t i = 0; i < plan.axes.size(); ++i) {
    row[plan.axes[i].key] = plan.axes[i].values[point.choices[i]].text;
  }
  for (const char* column : kSweepColumns) row[column] = nullptr;
  row.update({{"device", jobs::device_name(point.device)},
              {"model", point.model},
              {"bytes", point.bytes}});
  row.update(outcome);
  if (point.overclocks_pci && !has_failed(row)) {
    const std::string others = row["beyond_rating"];
    row["beyond_rating"] = others.empty() ? "PCI" : others + " PCI";
  }
  for (SweepRow& value : row) {
    if (value.is_string() && value.get<std::string>().empty()) value = nullptr;
  }
  return row;
}

// A point is on the Pareto front if no point with the same area is faster, and it is faster than
// every point with a smaller area. Points that exceed a rating or do not fit are excluded.
void mark_front(const std::vector<SweepRow*>& rows, const SweptRate& rate) {
  std::map<std::uint64_t, std::vector<SweepRow*>> by_area;
  for (SweepRow* point : rows) {
    SweepRow& row = *point;
    if (row["luts"].is_null() || has_failed(row)) continue;
    row[rate.front_column] = false;
    if (row["beyond_rating"].is_null() && row["fits_xcv2000e"] == true)
      by_area[row["luts"]].push_back(&row);
  }
  const auto speed = [&rate](const SweepRow* row) { return row->at(rate.column).get<double>(); };
  double best_of_smaller = 0;
  for (const auto& [luts, points] : by_area) {
    const double best = speed(std::ranges::max(points, {}, speed));
    if (best <= kEqualRateFactor * best_of_smaller) continue;
    for (SweepRow* row : points) (*row)[rate.front_column] = kEqualRateFactor * speed(row) >= best;
    best_of_smaller = best;
  }
}

std::string text_of_cell(const SweepRow& value) {
  if (value.is_null()) return "";
  if (value.is_number_float()) return fmt::format("{:.12g}", value.get<double>());
  return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string remarks_on(const SweepRow& row) {
  if (has_failed(row)) return "FAILED: " + text_of_cell(row["error"]);
  std::vector<std::string> remarks;
  if (!row["beyond_rating"].is_null()) {
    remarks.push_back("beyond rating: " + text_of_cell(row["beyond_rating"]));
  }
  if (row["fits_xcv2000e"] == false) remarks.emplace_back("does not fit");
  if (!row["warnings"].is_null()) remarks.push_back(row["warnings"]);
  return fmt::format("{}", fmt::join(remarks, "; "));
}

}  // namespace

std::vector<SweepRow> rows_of(const SweepPlan& plan, const std::vector<Outcome>& outcomes,
                              const std::map<std::string, Outcome>& areas) {
  std::vector<SweepRow> rows;
  for (std::size_t i = 0; i < plan.points.size(); ++i) {
    SweepRow& row = rows.emplace_back(row_for(plan, plan.points[i], outcomes[i]));
    const auto area = areas.find(plan.points[i].design);
    if (area == areas.end()) continue;
    if (!area->second.contains("error")) {
      row.update(area->second);
    } else {
      row["warnings"] =
          row["warnings"].is_null() ? kNoArea : text_of_cell(row["warnings"]) + " " + kNoArea;
    }
  }

  // Only jobs of one size can be compared.
  std::map<std::uint64_t, std::vector<SweepRow*>> by_size;
  for (SweepRow& row : rows) by_size[row["bytes"]].push_back(&row);
  for (const auto& [bytes, similar] : by_size) {
    for (const SweptRate& rate : kSweptRates) mark_front(similar, rate);
  }
  return rows;
}

bool is_impractical(const SweepRow& row) {
  return !row["beyond_rating"].is_null() || row["fits_xcv2000e"] == false;
}

std::optional<std::size_t> best_point(const std::vector<SweepRow>& rows, const SweptRate& rate) {
  std::optional<std::size_t> best;
  for (std::size_t point = 0; point < rows.size(); ++point) {
    const SweepRow& row = rows[point];
    if (has_failed(row) || is_impractical(row) || row[rate.column].is_null()) continue;
    if (row[rate.column] > (best ? rows[*best][rate.column] : SweepRow(0))) best = point;
  }
  return best;
}

bool any_row_has(const std::vector<SweepRow>& rows, const char* column) {
  return std::ranges::any_of(rows,
                             [column](const SweepRow& row) { return !row[column].is_null(); });
}

std::string sweep_csv(const std::vector<SweepRow>& rows) {
  std::vector<std::string> fields;
  for (const auto& [column, value] : rows.front().items()) fields.push_back(column);
  std::string csv = fmt::format("{}\r\n", fmt::join(fields, ","));
  for (const SweepRow& row : rows) {
    fields.clear();
    for (const SweepRow& value : row) fields.push_back(csv_field(text_of_cell(value)));
    csv += fmt::format("{}\r\n", fmt::join(fields, ","));
  }
  return csv;
}

AlignedTable sweep_table(const SweepPlan& plan, const std::vector<SweepRow>& rows) {
  const bool has_area = any_row_has(rows, "luts");
  const bool has_bare_core = any_row_has(rows, kBareCoreRate.column);
  std::vector<std::string> heading;
  heading.reserve(plan.axes.size());
  for (const Axis& axis : plan.axes) heading.push_back(axis.key);
  heading.insert(heading.end(),
                 {"Total", "Mib/s", "Bottleneck", "Processing, Mib/s", "Its bottleneck"});
  if (has_bare_core) heading.emplace_back("Bare core, Mib/s");
  if (has_area) heading.insert(heading.end(), {"LUTs", "Block RAMs"});
  heading.emplace_back();

  Table table = {heading};
  for (const SweepRow& row : rows) {
    std::vector<std::string>& cells = table.emplace_back();
    for (const Axis& axis : plan.axes) cells.push_back(row[axis.key]);
    if (!has_failed(row)) {
      const auto rate = [&row](const char* column) {
        return row[column].is_null() ? "" : fmt::format("{:.1f}", row[column].get<double>());
      };
      cells.insert(cells.end(),
                   {format_time(std::llround(row["total_s"].get<double>() * 1e12)),
                    rate("with_transfers_mibps"), text_of_cell(row["bottleneck"]),
                    rate("without_transfers_mibps"), text_of_cell(row["processing_bottleneck"])});
      if (has_bare_core) cells.push_back(rate(kBareCoreRate.column));
      if (has_area)
        cells.insert(cells.end(), {text_of_cell(row["luts"]), text_of_cell(row["block_rams"])});
    }
    cells.resize(heading.size());
    cells.back() = remarks_on(row);
  }
  return {table, std::string(plan.axes.size(), 'l') + "rrlrl" + (has_bare_core ? "r" : "") +
                     (has_area ? "rr" : "") + "l"};
}

}  // namespace rc1000::explore
