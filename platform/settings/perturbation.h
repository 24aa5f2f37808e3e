// The value of the setting stress.schedule: a list of perturbations. Each changes one occurrence of
// an event, and is written KIND@SITE#OCCURRENCE+DURATION/VARIANT (docs/stress.md).
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostics.h"
#include "base/time.h"

namespace rc1000::platform {

// The kinds of perturbation. The name of an injected fault, such as master_abort, is a kind too.
namespace perturb {
inline constexpr std::string_view kBefore = "before";  // a thread is preempted before a call
inline constexpr std::string_view kAfter = "after";
inline constexpr std::string_view kStores = "stores";  // to coherent memory are reordered
inline constexpr std::string_view kInterrupt = "interrupt";
inline constexpr std::string_view kWrite = "write";
inline constexpr std::string_view kGrant = "grant";
inline constexpr std::string_view kDma = "dma";
inline constexpr std::string_view kSegments = "segments";
inline constexpr std::string_view kCache = "cache";
}  // namespace perturb

struct Perturbation {
  std::string kind;
  std::string site;
  std::uint64_t occurrence = 1;  // of that kind at that site, in the whole process
  // An event is late by this much. With 0, an interrupt or a write is as early as it can be.
  Picoseconds duration = 0;
  // The duration is only a limit: the thread resumes once nothing else happens in the machine.
  bool may_end_early = false;
  std::uint64_t variant = 0;  // seeds the choice of segments or of stores; 0 delays no store

  bool is_same_event(const Perturbation& other) const {
    return kind == other.kind && site == other.site && occurrence == other.occurrence;
  }
  bool is_fault() const;
};

// The file's name without its folder, and the line. Characters that need quotes become "_".
std::string site_in_schedule(const Cause& cause);

// Throws Error, whose text continues a sentence about the value.
std::vector<Perturbation> parse_schedule(std::string_view text);
std::string format_schedule(std::span<const Perturbation> schedule);

// The names of the faults that can be injected at a chosen opportunity, without "fault.".
const std::vector<std::string>& fault_names();

}  // namespace rc1000::platform
