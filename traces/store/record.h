// One transaction, as a model describes it. docs/trace-format.md lists the kinds and their details.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/time.h"

namespace rc1000 {

// A JSON object, built one member at a time. Member names are not escaped.
class Details {
 public:
  Details& add(std::string_view key, std::uint64_t number);
  Details& add(std::string_view key, std::string_view text);
  Details& add(std::string_view key, const Details& object);
  // `value` must be valid JSON.
  Details& add_json(std::string_view key, std::string_view value);

  // Empty if there is no member.
  const std::string& json() const { return json_; }

 private:
  std::string json_;
};

struct Record {
  std::string name;
  const char* action = nullptr;  // a string literal
  Picoseconds start = 0;
  Picoseconds end = kForever;                  // kForever while the transaction is in progress
  std::optional<std::uint64_t> address;        // on the bus
  std::optional<std::uint64_t> local_address;  // in the device's own memory
  std::optional<std::uint64_t> bytes;
  std::optional<std::uint64_t> value;
  Details details;

  // Sets `value`. A secret value is omitted, and marked as redacted in `details`.
  void set_value(std::uint64_t moved, bool is_secret) {
    if (is_secret) {
      details.add("value", "redacted");
    } else {
      value = moved;
    }
  }
};

}  // namespace rc1000
