#include "traces/analysis/history.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "base/text.h"

namespace rc1000::traces {
namespace {

// A member of a transaction's details, or null.
nlohmann::ordered_json detail_of(const Transaction& transaction, const char* key) {
  constexpr int kDeepest = 2;
  const auto details = nlohmann::ordered_json::parse(
      transaction.details, [](int depth, auto, auto&) { return depth <= kDeepest; }, false);
  return details.contains(key) ? details[key] : nlohmann::ordered_json();
}

std::optional<std::uint64_t> number_in(const nlohmann::ordered_json& value) {
  return value.is_number_unsigned() ? std::optional(value.get<std::uint64_t>()) : std::nullopt;
}

std::optional<Transaction> parent_of(const Trace& trace, const Transaction& child) {
  return child.cause && *child.cause < child.id ? trace.find(*child.cause) : std::nullopt;
}

void add_caller(const Trace& trace, const Transaction& access, RegisterChange& change) {
  std::optional<Transaction> call = parent_of(trace, access);
  while (call && call->kind != "call") call = parent_of(trace, *call);
  if (!call) return;
  const std::optional<Transaction> origin = parent_of(trace, *call);
  change.thread = origin && origin->kind == "interrupt"
                      ? "handler"
                      : call->component.substr(call->component.rfind('.') + 1);
  if (const auto file = detail_of(*call, "file"); file.is_string()) change.file = file;
  change.line = number_in(detail_of(*call, "line")).value_or(0);
}

// Returns the register's name as the trace spells it.
std::string accessed_register(const Trace& trace, std::string_view typed) {
  std::vector<std::string> names;
  Statement row = trace.database().query(
      "SELECT DISTINCT name FROM transactions WHERE kind = 'register' ORDER BY name");
  while (row.step()) {
    if (lowered(names.emplace_back(row.text(0))) == lowered(typed)) return names.back();
  }
  throw bad_input("the run did not access a register called {}{}", typed,
                  names.empty() ? "" : suggestion_or_list(typed, names));
}

// Follows the values of one register's fields, in every component that has that register.
class FieldValues {
 public:
  std::vector<RegisterChange> changes_by(const Transaction& access) {
    const bool writes = access.action == "write";
    std::map<std::string, std::uint64_t>& known = known_[access.component];
    if (!access.value) {
      if (!writes) return {};
      known.clear();
      return {{.name = access.name}};
    }
    nlohmann::ordered_json fields = detail_of(access, "fields");
    if (!fields.is_object()) fields = {{"", *access.value}};
    // A trace of release 0.1.0 does not say what a write changed.
    const nlohmann::ordered_json changed = detail_of(access, "changed");

    std::vector<RegisterChange> changes;
    for (const auto& [field, value] : fields.items()) {
      RegisterChange change{writes ? RegisterChange::Kind::kWritten : RegisterChange::Kind::kSeen};
      change.name = field.empty() ? access.name : access.name + "." + field;
      change.after = number_in(value);
      if (std::ranges::count(names, change.name) == 0) names.push_back(change.name);
      if (known.contains(field)) change.before = known[field];
      if (changed.is_object() && !changed.contains(field)) continue;
      if (changed.is_object()) change.before = number_in(changed[field]);
      if (changed.is_object() && changed[field].is_null()) {
        change.kind = RegisterChange::Kind::kCommanded;
      } else {
        known[field] = change.after.value_or(0);
      }
      const bool is_new = change.before ? change.before != change.after : change.after != 0U;
      if (changed.is_object() || is_new) changes.push_back(std::move(change));
    }
    return changes;
  }

  std::vector<std::string> names;  // of the fields seen so far, as REGISTER.FIELD

 private:
  std::map<std::string, std::map<std::string, std::uint64_t>> known_;  // by component and field
};

}  // namespace

void visit_history(const Trace& trace, std::string_view name, const Filter& filter,
                   const std::function<void(const RegisterChange&)>& visit) {
  name = trimmed(name);
  const std::string whole = accessed_register(trace, name.substr(0, name.find('.')));
  const auto is_wanted = [&](const std::string& field) {
    return name.size() == whole.size() || field == whole || lowered(field) == lowered(name);
  };
  FieldValues values;
  trace.where("kind = 'register' AND name = ? ORDER BY start_ps, records.id", whole)
      .each([&](const Transaction& access) {
        if (!filter.has_component(access.component)) return;
        for (RegisterChange& change : values.changes_by(access)) {
          if (!is_wanted(change.name) || !filter.time.contains(access.start)) continue;
          change.time = access.start;
          change.component = access.component;
          add_caller(trace, access, change);
          visit(change);
        }
      });
  if (values.names.empty() || std::ranges::any_of(values.names, is_wanted)) return;
  throw bad_input("the run did not access a field called {}{}", name,
                  suggestion_or_list(name, values.names));
}

}  // namespace rc1000::traces
