#include "traces/store/record.h"

#include "base/quoting.h"

namespace rc1000 {

Details& Details::add(std::string_view key, std::uint64_t number) {
  return add_json(key, std::to_string(number));
}

Details& Details::add(std::string_view key, std::string_view text) {
  return add_json(key, json_string(text));
}

Details& Details::add(std::string_view key, const Details& object) {
  return add_json(key, object.json_.empty() ? "{}" : object.json_);
}

Details& Details::add_json(std::string_view key, std::string_view value) {
  if (json_.empty()) {
    json_ = "{";
  } else {
    json_.back() = ',';
  }
  json_.append("\"").append(key).append("\":").append(value).append("}");
  return *this;
}

}  // namespace rc1000
