// Arbitration, retries, aborts and burst timing on the PCI bus.
#include "models/pci/bus.h"

#include <rc1000/host.h>

#include <algorithm>

#include "models/tlm/kernel_time.h"

namespace rc1000::pci {
namespace {

// A master aborts one clock after the cycle in which a subtractive decoder would have responded.
constexpr unsigned kMasterAbortClocks = 5;
constexpr unsigned kReadTurnaroundClocks = 2;
constexpr unsigned kHostLatencyTimer = 32;
// A target's claim is valid for one page only, so that merged bursts cannot run into an abort.
constexpr unsigned kPageBytes = RC1000_PAGE_BYTES;

}  // namespace

Bus::Bus(const sc_core::sc_module_name& name, const Params& params, Recorder& recorder)
    : Segment(name),
      clock_(params.clock),
      merge_bursts_(params.merge_bursts),
      recorder_(recorder),
      probe_(recorder, this->name(), clock_) {}

void Bus::attached(const std::string& name, bool is_host) {
  probe_.add_master(name, is_host);
}

void Bus::end_of_elaboration() {
  arbiter_.set_master_count(master_count());
}

tlm::tlm_response_status Bus::carry(unsigned master, tlm::tlm_generic_payload& payload,
                                    Transaction& transaction, Picoseconds asked) {
  const bool whole = transaction.extent == Transaction::Extent::kWhole;
  const bool merge = merge_bursts_ && transaction.extent != Transaction::Extent::kOneBurst;
  const unsigned enough = whole ? payload.get_data_length() : 1;
  Progress progress{master, payload, transaction, 0};
  transaction.merged.reset();
  while (transaction.moved < enough) {
    recorder_.tick();
    // A burst that was retried is not merged, because the next burst would be retried too.
    const Edge start =
        acquire_bus(progress, std::max(asked, now()), merge && progress.retries == 0);
    if (transaction.withdrawn && transaction.withdrawn()) {
      end_without_data(progress, Outcome::kWithdrawn, start, start);
      break;
    }
    const auto response = tenure(progress, start);
    if (response != tlm::TLM_OK_RESPONSE) return response;
    if (transaction.retry_limit != 0 && progress.retries == transaction.retry_limit) {
      transaction.retried_out = true;
      transaction.abort_info.injected = now() < transaction.retried_until;
      return tlm::TLM_GENERIC_ERROR_RESPONSE;
    }
  }
  return tlm::TLM_OK_RESPONSE;
}

Picoseconds Bus::quiet_until() const {
  return std::min<Picoseconds>(now() + sc_core::sc_time_to_pending_activity().value(),
                               recorder_.active() ? recorder_.next_detailed_time(now()) : kForever);
}

Edge Bus::acquire_bus(Progress& progress, Picoseconds asked, bool merge) {
  const unsigned master = progress.master;
  Picoseconds quiet = merge_bursts_ ? quiet_until() : 0;
  const Edge request = arbiter_.request_edge(master, asked);
  std::optional<Edge> won = arbiter_.uncontended_at(request);
  if (won && clock_.time_of(*won) >= quiet) won.reset();
  if (!won && asked > now()) {
    wait_until(asked);
    quiet = merge ? quiet_until() : 0;
  }
  progress.quiet_until = merge ? quiet : 0;

  if (recorder_.active()) probe_.requested(master, request);
  const Edge start = won ? arbiter_.take(master, request) : arbiter_.acquire(master);
  progress.won = won ? clock_.time_of(*won) : now();
  if (recorder_.active()) probe_.granted(master, start);
  return start;
}

tlm::tlm_response_status Bus::tenure(Progress& progress, Edge start) {
  ++counters_.tenures;

  tlm::tlm_generic_payload& payload = progress.payload;
  const unsigned moved = progress.transaction.moved;
  const std::uint64_t address = payload.get_address() + moved;
  const auto route = decode(progress.master, progress.transaction.space, address);
  if (!route) {
    end_without_data(progress, Outcome::kMasterAbort, start, start + kMasterAbortClocks);
    return tlm::TLM_ADDRESS_ERROR_RESPONSE;
  }
  const TargetTiming& timing = *route->timing;
  const unsigned boundary = timing.takes_single_words ? kWordBytes : kPageBytes;
  const auto wanted = static_cast<unsigned>(std::min<std::uint64_t>(
      {payload.get_data_length() - moved, route->room, boundary - address % boundary}));

  Transaction& transaction = progress.transaction;
  auto answer = claim(*route, payload, moved, wanted, progress.won);
  const bool target_retries = answer == tlm::TLM_INCOMPLETE_RESPONSE;
  if (answer == tlm::TLM_OK_RESPONSE && transaction.forced_abort != tlm::TLM_OK_RESPONSE) {
    answer = transaction.forced_abort;
    transaction.abort_info.injected = true;
  }
  if (answer != tlm::TLM_OK_RESPONSE && !target_retries) {
    const bool unclaimed = answer == tlm::TLM_ADDRESS_ERROR_RESPONSE;
    end_without_data(progress, unclaimed ? Outcome::kMasterAbort : Outcome::kTargetAbort, start,
                     start + (unclaimed ? kMasterAbortClocks : timing.devsel_clocks + 1));
    return answer;
  }

  const unsigned soonest =
      std::max(timing.devsel_clocks, payload.is_read() ? kReadTurnaroundClocks : 1);
  const Picoseconds latency = payload.is_read() ? timing.read_latency : timing.write_latency;
  std::uint64_t first_data = soonest + clock_.cycles_for(latency);
  const bool delayed = first_data > timing.first_data_clocks;
  // In a delayed transaction the first attempt starts the target's access, and every attempt is
  // retried until the data is ready.
  if (delayed && progress.retries == 0) progress.data_ready = start + first_data;
  if (target_retries || (delayed && start + soonest < progress.data_ready) ||
      clock_.time_of(start) < transaction.retried_until) {
    ++progress.retries;
    ++counters_.retries;
    end_without_data(progress, Outcome::kRetry, start, start + soonest);
    return tlm::TLM_OK_RESPONSE;
  }
  if (delayed) first_data = soonest;
  progress.retries = 0;

  const Function* function = function_of(progress.master);
  const BurstRules rules{first_data, timing.wait_states + 1,
                         progress.transaction.pacing.burst_bytes, timing.disconnect_bytes,
                         function != nullptr ? function->latency_timer() : kHostLatencyTimer};
  return move_data(progress, *route, rules, start, wanted);
}

tlm::tlm_response_status Bus::move_data(Progress& progress, const Route& route,
                                        const BurstRules& rules, Edge start, unsigned wanted) {
  // While a waveform waits for its trigger, only the probes of a DMA engine and of this bus can
  // compute merged bursts later.
  Transaction& transaction = progress.transaction;
  const Picoseconds shown_from = recorder_.next_buffered_time(now());
  if (transaction.extent != Transaction::Extent::kWhileQuiet || is_peer_to_peer(route))
    progress.quiet_until = std::min(progress.quiet_until, shown_from);

  // Another master's request can cut the run short, so plan again whenever one comes.
  Run run = plan_run(progress, rules, start, wanted);
  for (Picoseconds end = clock_.time_of(run.last); now() < end;) {
    if (end < progress.quiet_until) {  // no other master can make a request before then
      wait_until(end);
      break;
    }
    const Edge competing_request = arbiter_.competing_request();
    sc_core::wait(to_sc_time(end - now()), arbiter_.requested());
    if (arbiter_.competing_request() == competing_request) continue;
    run = plan_run(progress, rules, start, wanted);
    end = clock_.time_of(run.last);
  }

  const auto response = deliver(route, progress.payload, progress.transaction.moved, run.bytes);
  const bool moved = response == tlm::TLM_OK_RESPONSE;
  if (moved && run.bursts > 1 && shown_from <= now()) {
    transaction.merged = std::make_shared<MergedBursts>(
        MergedBursts{clock_, rules, transaction.pacing, start,
                     progress.payload.get_address() + transaction.moved, run.bytes});
  }
  record(progress, {moved ? Outcome::kData : Outcome::kTargetAbort, start, run.last, run.bursts,
                    run.clocks, moved ? run.bytes : 0, moved ? run.words : 0,
                    rules.later_data_clocks, is_peer_to_peer(route)});
  if (moved) transaction.moved += run.bytes;
  transaction.far_side_done = clock_.time_of(run.far_side_done);
  counters_.bursts += run.bursts;
  arbiter_.release(run.last, run.ready);
  return response;
}

Bus::Run Bus::plan_run(const Progress& progress, const BurstRules& rules, Edge start,
                       unsigned wanted) const {
  const Pacing& pacing = progress.transaction.pacing;
  const std::uint64_t address = progress.payload.get_address() + progress.transaction.moved;
  const Edge competing_request = arbiter_.competing_request();

  Run run{};
  Burst burst = rules.plan(start, address, wanted, competing_request);
  const bool may_merge = progress.quiet_until != 0 && burst.bytes < wanted;
  const Edge quiet_through = may_merge ? clock_.edge_by(progress.quiet_until - 1) : 0;
  do {
    run = {burst.last,
           far_side_done(burst, pacing, clock_),
           ready_after(burst, pacing, clock_),
           run.bytes + burst.bytes,
           run.bursts + 1,
           run.words + burst.words,
           run.clocks + burst.last - burst.start + 1};
    if (run.bytes == wanted) break;
    const Burst before = std::exchange(
        burst, rules.plan(std::max(run.last + kTurnoverClocks, run.ready), address + run.bytes,
                          wanted - run.bytes, competing_request));
    if (competing_request != kNever || burst.last > quiet_through ||
        !rules.repeats(before, burst, address + run.bytes)) {
      continue;
    }
    // Of the identical bursts that follow, all but the last are counted in one step.
    const Edge stride = burst.start - before.start;
    const auto skipped = static_cast<unsigned>(std::min<Edge>(
        (wanted - run.bytes) / burst.bytes - 1, (quiet_through - burst.last) / stride));
    run.bytes += skipped * burst.bytes;
    run.bursts += skipped;
    run.words += skipped * burst.words;
    run.clocks += skipped * (burst.last - burst.start + 1);
    burst.start += skipped * stride;
    burst.last += skipped * stride;
  } while (burst.start < competing_request && burst.last <= quiet_through);
  return run;
}

void Bus::end_without_data(const Progress& progress, Outcome outcome, Edge start, Edge last) {
  wait_until(clock_.time_of(last));
  record(progress, {outcome, start, last});
  arbiter_.release(last, last + 1 + progress.transaction.pacing.idle_clocks);
}

void Bus::record(const Progress& progress, const BusProbe::Tenure& tenure) {
  if (!recorder_.active()) return;
  Transaction& transaction = progress.transaction;
  transaction.bus_time +=
      probe_.ended(progress.master, progress.payload, transaction, transaction.moved, tenure);
}

}  // namespace rc1000::pci
