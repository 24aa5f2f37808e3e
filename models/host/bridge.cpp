// The host bridge's queue of CPU accesses, and its forwarding of DMA to host memory.
#include "models/host/bridge.h"

#include <fmt/core.h>

#include "models/tlm/kernel_time.h"
#include "models/tlm/reporting.h"

namespace rc1000::host {

Bridge::Bridge(const sc_core::sc_module_name& name, const Params& params, DmaTarget& memory,
               Recorder& recorder)
    : sc_module(name), params_(params), memory_(memory), recorder_(recorder) {
  upstream.register_b_transport(this, &Bridge::serve_dma);
  upstream.register_transport_dbg(this, &Bridge::serve_debug);
  SC_THREAD(drain);
}

Bridge::Answer Bridge::read(const Access& access) {
  return wait_for_response(access, tlm::TLM_READ_COMMAND, 0);
}

Bridge::Answer Bridge::write(const Access& access, std::uint32_t value) {
  if (access.space == pci::Space::kConfig) {
    return {wait_for_response(access, tlm::TLM_WRITE_COMMAND, value).response, value};
  }
  while (posted_ - completed_.number == params_.posted_writes) sc_core::wait(finished_);
  ++posted_;
  const Picoseconds arrives = now() + params_.posted_write(params_.latency, access.cause);
  enqueue({access, tlm::TLM_WRITE_COMMAND, value, arrives, nullptr});
  return {tlm::TLM_OK_RESPONSE, value};
}

void Bridge::flush() {
  for (const std::uint64_t posted = posted_; completed_.number < posted;) sc_core::wait(finished_);
}

Bridge::Answer Bridge::wait_for_response(const Access& access, tlm::tlm_command command,
                                         std::uint32_t value) {
  Answer answer;
  Queued queued{access, command, value, now() + params_.latency, &answer};
  if (queue_.empty() && !sending_) {
    send(queued);  // on the caller's thread, which saves two context switches
    if (!queue_.empty()) enqueued_.notify();
  } else {
    enqueue(queued);
  }
  while (answer.response == tlm::TLM_INCOMPLETE_RESPONSE) sc_core::wait(finished_);
  wait_for(params_.latency);
  return answer;
}

void Bridge::enqueue(const Queued& queued) {
  queue_.push_back(queued);
  if (!sending_) enqueued_.notify();
}

void Bridge::drain() {
  for (;;) {
    while (queue_.empty() || sending_) sc_core::wait(enqueued_);
    Queued next = queue_.front();
    queue_.pop_front();
    send(next);
    finished_.notify();
  }
}

void Bridge::send(Queued& next) {
  const Access& access = next.access;
  sending_ = true;
  request_.prepare(next.command, access.address, &next.value, access.bytes, access.cause,
                   access.via);
  request_.transaction.space = access.space;
  sc_core::sc_time delay = to_sc_time(earlier_by(next.arrives, now()));
  downstream->b_transport(request_, delay);
  synchronise(delay);
  sending_ = false;

  std::string reason;
  if (!request_.is_response_ok())
    reason = access.reason.empty() ? request_.transaction.abort_info.reason : access.reason;
  if (next.answer != nullptr) {
    *next.answer = {request_.get_response_status(), next.value, std::move(reason)};
    return;
  }
  completed_ = {completed_.number + 1, now(), access.cause};
  if (request_.is_response_ok() || access.abort_reported ||
      request_.transaction.abort_info.injected)
    return;
  flag(recorder_, {Rule::kWriteAborted,
                   fmt::format("a write to bus address {:#010x} ended in a {}, and is lost{}{}",
                               access.address, pci::abort_name(request_.get_response_status()),
                               reason.empty() ? "" : "; ", reason),
                   access.via, access.cause});
}

void Bridge::serve_dma(tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  synchronise_data_phase(payload, delay);
  auto* transaction = payload.get_extension<pci::Transaction>();
  const bool writes = payload.is_write() || (transaction != nullptr && transaction->writes);
  if (payload.get_streaming_width() < payload.get_data_length()) {
    return payload.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
  }
  pci::AbortInfo abort_info;
  payload.set_response_status(memory_.access(payload, writes, abort_info));
  if (transaction != nullptr) transaction->abort_info = std::move(abort_info);
}

unsigned Bridge::serve_debug(tlm::tlm_generic_payload& payload) {
  return memory_.debug(payload);
}

}  // namespace rc1000::host
