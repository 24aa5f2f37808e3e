// The names of the events that can trigger a waveform (the setting wave.trigger). A lane is one of
// the parallel copies of the datapath in the FPGA.
#pragma once

#include <string_view>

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

}  // namespace rc1000::trigger
