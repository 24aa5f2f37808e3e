#include "sw/cli/conclusion.h"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace rc1000::cli {
namespace {

const Output* standard_output_among(Outputs outputs) {
  for (const Output* output : outputs) {
    if (output != nullptr && output->is_standard_output()) return output;
  }
  return nullptr;
}

}  // namespace

void refuse_json_beside(const Options& options, Outputs outputs) {
  const Output* rival = standard_output_among(outputs);
  if (!options.json || rival == nullptr) return;
  throw Failure(Exit::kBadInput, "--json and {0} both need standard output; give {0} a file",
                rival->option());
}

void deliver(const Options& options, const nlohmann::ordered_json& json, const std::string& text,
             Outputs outputs, bool keeps_files) {
  for (Output* output : outputs) {
    if (keeps_files && output != nullptr) output->finish();
  }
  try {
    if (options.json) {
      print_json(json);
    } else {
      print_result(text, standard_output_among(outputs) != nullptr ? stderr : stdout);
    }
  } catch (const ClosedPipe&) {
    // Nothing would tell the user that the files had been dropped.
    if (std::ranges::all_of(outputs, std::logical_not())) throw;
  }
  for (Output* output : outputs) {
    if (keeps_files && output != nullptr) output->commit();
  }
}

Exit finalise(const JobReport& report, const Options& options, Outputs outputs,
              const std::string& remark) {
  const bool right = report.is_right();
  deliver(options, to_json(report), to_text(report) + (right ? remark : "") + report.how_to_open,
          outputs, right);
  return right ? Exit::kSuccess : Exit::kRunFailed;
}

}  // namespace rc1000::cli
