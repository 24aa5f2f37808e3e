// The changes of one register or field, from the accesses in a trace.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "traces/store/trace.h"

namespace rc1000::traces {

struct RegisterChange {
  enum class Kind {
    kWritten,
    kCommanded,  // a write to a field that does not store it, such as START
    kSeen        // a read gave a new value, so the device has changed it
  };

  Kind kind = Kind::kWritten;
  Picoseconds time = 0;
  std::string component;
  std::string name;  // REGISTER.FIELD; only REGISTER if it has no fields, or the value is secret
  std::optional<std::uint64_t> before;  // nullopt if it is unknown or secret
  std::optional<std::uint64_t> after;
  std::string thread;  // that made the access
  std::string file;    // empty if the trace has no source line
  std::uint64_t line = 0;
};

// `name` is REGISTER or REGISTER.FIELD, in any letter case. The changes are visited in order of
// time. Throws Error if the run accessed no such register or field.
void visit_history(const Trace& trace, std::string_view name, const Filter& filter,
                   const std::function<void(const RegisterChange&)>& visit);

}  // namespace rc1000::traces
