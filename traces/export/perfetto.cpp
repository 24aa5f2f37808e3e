#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <unordered_map>

#include "base/quoting.h"
#include "traces/export/export.h"
#include "traces/export/json.h"

namespace rc1000::traces {
namespace {

// The format's times are in microseconds, and Perfetto's resolution is one nanosecond.
using Nanoseconds = std::uint64_t;

Nanoseconds rounded(Picoseconds time) {
  return (time + 500) / 1000;
}

std::string microseconds(Nanoseconds time) {
  return fmt::format("{}.{:03}", time / 1000, time % 1000);
}

class Writer {
 public:
  Writer(const Trace& trace, const Sink& sink) : trace_(trace), sink_(sink) {}

  void add_transactions(const Filter& filter);
  void add_counter(const CounterInfo& counter, const Window& time);

 private:
  // Slices on one thread must nest, so a track whose transactions overlap gets several.
  struct Thread {
    unsigned pid;
    unsigned tid;
    Nanoseconds free_from;
  };

  void emit(const std::string& members);
  unsigned process_of(std::string_view component);
  Thread thread_for(const Transaction& transaction, Nanoseconds start, Nanoseconds end);
  void add_slice(const Transaction& transaction, bool is_cause);

  const Trace& trace_;
  const Sink& sink_;
  bool first_ = true;
  std::map<std::string, unsigned, std::less<>> processes_;
  std::map<std::pair<std::string, std::string>, std::vector<Thread>> threads_;
  unsigned last_id_ = 0;
  // By transaction id: the "pid", "tid" and "ts" members of each slice that causes other slices.
  std::unordered_map<std::uint64_t, std::string> places_;
};

void Writer::emit(const std::string& members) {
  sink_(fmt::format("{}\n{{{}}}", std::exchange(first_, false) ? "" : ",", members));
}

// Returns the Perfetto process id for a component. There is one process for each distinct first two
// parts of a path, such as node0.board.
unsigned Writer::process_of(std::string_view component) {
  const std::string_view name = component.substr(0, component.find('.', component.find('.') + 1));
  const auto [entry, is_new] = processes_.try_emplace(std::string(name), last_id_ + 1);
  if (is_new) {
    emit(fmt::format(R"("ph":"M","name":"process_name","pid":{},"args":{{"name":{}}})", ++last_id_,
                     json_string(name)));
  }
  return entry->second;
}

Writer::Thread Writer::thread_for(const Transaction& transaction, Nanoseconds start,
                                  Nanoseconds end) {
  std::vector<Thread>& threads = threads_[{transaction.component, transaction.kind}];
  auto thread =
      std::ranges::find_if(threads, [start](const Thread& one) { return one.free_from <= start; });
  if (thread == threads.end()) {
    const unsigned pid = process_of(transaction.component);
    thread = threads.insert(thread, {pid, ++last_id_, 0});
    emit(fmt::format(R"("ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}})", pid,
                     thread->tid,
                     json_string(transaction.component.substr(transaction.component.find('.') + 1) +
                                 " " + transaction.kind)));
  }
  thread->free_from = end;
  return *thread;
}

void Writer::add_slice(const Transaction& transaction, bool is_cause) {
  const Nanoseconds start = rounded(transaction.start);
  // A flow must attach to a slice, so an instant is a nanosecond long.
  const Nanoseconds end = std::max(start + 1, rounded(transaction.end.value_or(trace_.end())));
  const Thread thread = thread_for(transaction, start, end);
  const std::string place =
      fmt::format(R"("pid":{},"tid":{},"ts":{})", thread.pid, thread.tid, microseconds(start));

  nlohmann::ordered_json arguments = details_of(transaction);
  arguments["id"] = transaction.id;
  if (transaction.cause) arguments["cause"] = *transaction.cause;
  if (transaction.bytes) arguments["bytes"] = *transaction.bytes;
  if (!transaction.end) arguments["unfinished"] = true;
  for (const auto& [name, number] : {std::pair("address", transaction.address),
                                     {"local_address", transaction.local_address},
                                     {"value", transaction.value}}) {
    if (number) arguments[name] = fmt::format("{:#010x}", *number);
  }
  const std::string name =
      transaction.name + (transaction.action.empty() ? "" : " " + transaction.action);
  emit(fmt::format(R"("ph":"X","name":{},"cat":{},{},"dur":{},"args":{})", json_string(name),
                   json_string(transaction.kind), place, microseconds(end - start),
                   text_of(arguments)));
  if (is_cause) places_[transaction.id] = place;

  // At the detail level, one run of a lane (a copy of the datapath) causes half a million records.
  // That is too many for flow arrows, so detail records get none.
  const auto cause = places_.find(transaction.cause.value_or(0));
  if (cause == places_.end() || is_detail(transaction.kind)) return;
  const std::string flow = fmt::format(R"("name":"cause","cat":"cause","id":{})", transaction.id);
  emit(fmt::format(R"("ph":"s",{},{})", flow, cause->second));
  emit(fmt::format(R"("ph":"f","bp":"e",{},{})", flow, place));
}

void Writer::add_transactions(const Filter& filter) {
  std::vector<std::uint64_t> causes;
  Statement row = trace_.database().query(fmt::format(
      "SELECT DISTINCT cause FROM transactions WHERE NOT {} AND cause IS NOT NULL ORDER BY cause",
      detail_condition()));
  while (row.step()) causes.push_back(row.number(0));
  trace_.select(filter).each([&](const Transaction& transaction) {
    add_slice(transaction, std::ranges::binary_search(causes, transaction.id));
  });
}

// A sample is a sum over its interval. It is divided by the interval, and shown as a rate.
void Writer::add_counter(const CounterInfo& counter, const Window& time) {
  static const std::map<std::string, std::pair<const char*, double>> kRates = {
      {"ps", {"%", 100}},
      {"bytes", {"MB/s", 1e6}},
      {"blocks", {"blocks/us", 1e6}},
      {"block_ps", {"blocks", 1}}};
  const auto rate = kRates.find(counter.unit);
  if (rate == kRates.end()) return;
  const auto point = [&](Picoseconds when, std::uint64_t sum) {
    const double value =
        static_cast<double>(sum) * rate->second.second / static_cast<double>(trace_.interval());
    emit(fmt::format(
        R"("ph":"C","name":{},"pid":{},"ts":{},"args":{{"{}":{:.6g}}})",
        json_string(counter.component.substr(counter.component.find('.') + 1) + " " + counter.name),
        process_of(counter.component), microseconds(rounded(when)), rate->second.first, value));
  };
  Statement row = trace_.database().query(
      "SELECT start_ps, value FROM samples WHERE counter = ? AND start_ps + ? > ? AND start_ps <= "
      "? ORDER BY start_ps",
      counter.id, trace_.interval(), time.from, time.to);
  std::optional<Picoseconds> ends;
  while (row.step()) {
    if (ends && *ends != row.number(0)) point(*ends, 0);
    point(row.number(0), row.number(1));
    ends = row.number(0) + trace_.interval();
  }
  if (ends) point(*ends, 0);
}

}  // namespace

void export_perfetto(const Trace& trace, const Filter& filter, const Sink& sink) {
  sink(R"({"displayTimeUnit":"ns","traceEvents":[)");
  Writer writer(trace, sink);
  writer.add_transactions(filter);
  for (const CounterInfo& counter : trace.counters()) {
    if (filter.has_component(counter.component)) writer.add_counter(counter, filter.time);
  }
  sink("\n]}\n");
}

}  // namespace rc1000::traces
