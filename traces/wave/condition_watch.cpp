#include "traces/wave/condition_watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "base/text.h"

namespace rc1000::traces {

std::optional<std::vector<std::uint32_t>> ConditionWatch::value_for(
    const Declaration& declaration) const {
  std::vector<std::uint32_t> words = condition_.words;
  for (std::uint32_t state = 0; words.empty() && state < declaration.states.names.size(); ++state) {
    if (lowered(declaration.states.names[state]) == condition_.value) words = {state};
  }
  if (words.empty() || declaration.is_real ||
      32 * (words.size() - 1) + std::bit_width(words.back()) > declaration.bits) {
    return std::nullopt;
  }
  words.resize((declaration.bits + 31) / 32);
  return words;
}

bool ConditionWatch::applies_to(const Declaration& declaration) {
  names_.push_back(declaration.path.substr(declaration.path.rfind('.') + 1));
  if (!lowered("." + declaration.path).ends_with(lowered("." + condition_.signal))) return false;
  if (value_for(declaration)) return true;
  const std::vector<std::string> states(declaration.states.names.begin(),
                                        declaration.states.names.end());
  misfit_ =
      fmt::format("{} cannot be {}{}", declaration.path, condition_.value,
                  !states.empty()       ? suggestion_or_list(condition_.value, states)
                  : declaration.is_real ? "; a real cannot be a trigger"
                                        : fmt::format("; it is a {}-bit number", declaration.bits));
  return false;
}

void ConditionWatch::watch(const Declaration& declaration) {
  if (values_.size() <= declaration.net) values_.resize(declaration.net + 1);
  if (auto value = value_for(declaration)) values_[declaration.net] = *std::move(value);
}

void ConditionWatch::note(std::uint32_t net, Picoseconds time, const std::uint32_t* words) {
  if (time > window_.to) return;
  changes_[{time, net}] = std::equal(values_[net].begin(), values_[net].end(), words);
}

std::optional<Picoseconds> ConditionWatch::first_match_before(Picoseconds limit) {
  const auto first_is_before = [this](Picoseconds time) {
    return !changes_.empty() && changes_.begin()->first.first < time;
  };
  for (; first_is_before(std::min(limit, window_.from + 1)); changes_.erase(changes_.begin()))
    matches_[changes_.begin()->first.second] = changes_.begin()->second;
  if (limit <= window_.from) return std::nullopt;
  if (std::ranges::any_of(matches_, [](const auto& net) { return net.second; }))
    return window_.from;
  for (; first_is_before(limit); changes_.erase(changes_.begin())) {
    if (changes_.begin()->second) return changes_.begin()->first.first;
  }
  return std::nullopt;
}

std::string ConditionWatch::problem() const {
  if (!values_.empty()) return {};
  if (!misfit_.empty()) return "wave.trigger can never fire, because " + misfit_;
  return fmt::format("wave.trigger names {}, and no signal's path ends in that{}",
                     condition_.signal, suggestion(condition_.signal, names_));
}

}  // namespace rc1000::traces
