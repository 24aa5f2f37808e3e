// The names of the events that can trigger a waveform (the setting wave.trigger). A lane is one of
// the parallel copies of the datapath in the FPGA.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace rc1000::trigger {

inline constexpr std::string_view kLaneStart = "lane-start";
inline constexpr std::string_view kStartOfLane[] = {"lane0-start", "lane1-start", "lane2-start",
                                                    "lane3-start"};
inline constexpr std::string_view kStall = "stall";
inline constexpr std::string_view kDmaStart = "dma-start";
inline constexpr std::string_view kGpuStart = "gpu-start";
inline constexpr std::string_view kInterrupt = "interrupt";
inline constexpr std::string_view kDiagnostic = "diagnostic";

inline constexpr std::string_view kNone = "none";
inline constexpr std::string_view kAll[] = {
    kNone,  kLaneStart, kStartOfLane[0], kStartOfLane[1], kStartOfLane[2], kStartOfLane[3],
    kStall, kDmaStart,  kGpuStart,       kInterrupt,      kDiagnostic};

// A trigger of the form SIGNAL==VALUE.
struct Condition {
  std::string signal;                // the end of a path
  std::string value;                 // as it was typed
  std::vector<std::uint32_t> words;  // the least significant first; empty if `value` names a state
};

// Returns nullopt if the text has no equals sign. Throws Error, whose text continues a sentence
// about the text.
std::optional<Condition> parse_condition(std::string_view text);

}  // namespace rc1000::trigger
