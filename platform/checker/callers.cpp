#include "platform/checker/callers.h"

#include <cstring>

namespace rc1000::platform {

std::string_view name_of_call(std::string_view function) {
  constexpr std::string_view kSuffix = "_at";
  if (function.ends_with(kSuffix)) function.remove_suffix(kSuffix.size());
  return function;
}

Callers::Callers(const Scheduler& scheduler, Recorder& recorder)
    : scheduler_(scheduler), recorder_(recorder) {
  current();
}

Caller& Callers::current(unsigned node) {
  const ThreadId thread = Scheduler::inside() ? scheduler_.current_thread() : 0;
  const auto [entry, is_new] = threads_.try_emplace(thread);
  Caller& caller = entry->second;
  if (!is_new) return caller;
  caller.name = thread == 0 ? "main" : fmt::format("thread{}", thread);
  caller.node = node;
  caller.owner = thread;
  caller.calls = recorder_.track(fmt::format("node{}.host.{}", node, caller.name), "call");
  return caller;
}

Caller* Callers::find(ThreadId thread) {
  const auto found = threads_.find(thread);
  return found != threads_.end() ? &found->second : nullptr;
}

void Callers::remove(ThreadId thread) {
  const auto ended = threads_.extract(thread);
  std::optional<Error>& of_main = threads_.at(0).late_failure;
  if (ended && !of_main) of_main = ended.mapped().late_failure;
}

Cause Callers::cause_at(const Site& site) {
  const Caller& caller = current();
  return {caller.cause.id,    stored_copy_of(site.file), site.line,        caller.owner,
          next_call_number(), caller.accesses_secrets,   caller.is_handler};
}

const char* Callers::stored_copy_of(const char* file) {
  if (file == nullptr) return nullptr;
  if (std::strcmp(file, last_file_) == 0) return last_file_;
  auto known = files_.find(file);
  if (known == files_.end()) known = files_.emplace(file).first;
  last_file_ = known->c_str();
  return last_file_;
}

}  // namespace rc1000::platform
