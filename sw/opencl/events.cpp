// Events, and the order of commands. Simulated time advances only inside calls, so a call that asks
// about a command lets the simulation run.
#include <algorithm>
#include <list>
#include <utility>

#include "base/at_exit.h"
#include "sw/opencl/objects.h"

namespace rc1000::opencl {
namespace {

using Event = std::shared_ptr<_cl_event>;

// A program that polls a command's status waits for this fraction of the command's age each time.
constexpr rc1000_time kPollFraction = 32;

struct Commands {
  std::list<Event> held;       // waiting for a user event, in the order of their enqueueing
  std::list<Event> submitted;  // to the device, in order
};

Commands& commands() {
  static auto& all = *new Commands;
  return all;
}

void end_event(const Event& event, cl_int status) {
  event->status = status;
  event->action = {};
  event->awaited.clear();
  if (event->callbacks.empty()) return;
  // The event is held for its callbacks, and released under the lock.
  after_call(
      [handle = event->give_to_program(), status, callbacks = std::exchange(event->callbacks, {})] {
        for (const auto& callback : callbacks) callback(status);
        Entry<_cl_event::release>::call(handle);
      });
}

bool is_unresolved(const Event& event) {
  return event->queue ? event->status == CL_QUEUED : event->status > CL_COMPLETE;
}

bool has_failed(const Event& event) {
  return event->status < CL_COMPLETE;
}

void submit(const Event& event) {
  if (std::ranges::any_of(event->awaited, has_failed))
    return end_event(event, CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
  const AtExit fail_unless_submitted([&event] {
    if (!event->completion) end_event(event, CL_OUT_OF_RESOURCES);
  });
  event->submitted = rc1000_now(the_node());
  event->completion = event->action(the_gpu());
  event->status = CL_SUBMITTED;
  event->awaited.clear();
  commands().submitted.push_back(event);
  // Nothing else may run the simulation while the program waits for its callback.
  if (!event->callbacks.empty()) the_gpu().wait(event->completion);
}

void submit_ready_commands() {
  std::list<Event>& held = commands().held;
  std::unordered_set<const _cl_command_queue*> blocked;
  for (auto each = held.begin(); each != held.end();) {
    const Event event = *each;
    if (blocked.contains(event->queue.get()) ||
        std::ranges::any_of(event->awaited, is_unresolved)) {
      blocked.insert(event->queue.get());
      ++each;
    } else {
      each = held.erase(each);
      submit(event);
    }
  }
}

void await_event(const Event& event) {
  for (submit_ready_commands(); is_unresolved(event); submit_ready_commands()) await_other_call();
  if (event->status == CL_SUBMITTED) the_gpu().wait(event->completion);
  update_events();
}

std::vector<Event> events_in(cl_uint count, const cl_event* handles, cl_int code) {
  require((count == 0) == (handles == nullptr), code);
  std::vector<Event> events;
  for (cl_event handle : std::span(handles, count))
    events.push_back(_cl_event::checked(handle, code));
  return events;
}

void wait_for_events(cl_uint count, const cl_event* handles) {
  require(count > 0 && handles != nullptr, CL_INVALID_VALUE);
  const std::vector<Event> events = events_in(count, handles, CL_INVALID_EVENT);
  std::ranges::for_each(events, await_event);
  require(std::ranges::none_of(events, has_failed), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
}

void flush_queue(cl_command_queue queue) {
  _cl_command_queue::checked(queue);
}

void finish_queue(cl_command_queue queue) {
  if (const Event last = _cl_command_queue::checked(queue)->last.lock()) await_event(last);
}

cl_int polled_status(const Event& event) {
  if (event->queue && event->status == CL_SUBMITTED) {
    const rc1000_time age = rc1000_now(the_node()) - event->submitted;
    const rc1000_status delayed = rc1000_delay(the_node(), RC1000_US + age / kPollFraction);
    if (delayed != RC1000_OK) rc1000_error();  // the poll finds the same failure
    const AtExit update(update_events);
    the_gpu().poll();
  }
  return event->status;
}

void get_event_info(cl_event handle, cl_event_info name, size_t room, void* value, size_t* needed) {
  const Event event = _cl_event::checked(handle);
  const Query query{room, value, needed};
  if (name == CL_EVENT_COMMAND_QUEUE) return query.is<cl_command_queue>(event->queue.get());
  if (name == CL_EVENT_CONTEXT) return query.is<cl_context>(event->context.get());
  if (name == CL_EVENT_COMMAND_TYPE) return query.is<cl_command_type>(event->type);
  if (name == CL_EVENT_REFERENCE_COUNT) return query.is<cl_uint>(event->references());
  require(name == CL_EVENT_COMMAND_EXECUTION_STATUS, CL_INVALID_VALUE);
  query.is<cl_int>(polled_status(event));
}

void get_profiling_info(cl_event handle, cl_profiling_info name, size_t room, void* value,
                        size_t* needed) {
  const Event event = _cl_event::checked(handle);
  require(event->queue && (event->queue->properties & CL_QUEUE_PROFILING_ENABLE) != 0 &&
              polled_status(event) == CL_COMPLETE,
          CL_PROFILING_INFO_NOT_AVAILABLE);
  require(name >= CL_PROFILING_COMMAND_QUEUED && name <= CL_PROFILING_COMMAND_END,
          CL_INVALID_VALUE);
  const rc1000_time times[] = {event->queued, event->submitted,
                               std::max(event->submitted, event->completion->start),
                               std::max(event->submitted, event->completion->end)};
  Query{room, value, needed}.is<cl_ulong>(times[name - CL_PROFILING_COMMAND_QUEUED] / RC1000_NS);
}

cl_event create_user_event(cl_context context) {
  const Event event = _cl_event::create();
  event->context = _cl_context::checked(context);
  event->status = CL_SUBMITTED;
  return event->give_to_program();
}

void set_user_event_status(cl_event handle, cl_int status) {
  const Event event = _cl_event::checked(handle);
  require(!event->queue, CL_INVALID_EVENT);
  require(status <= CL_COMPLETE, CL_INVALID_VALUE);
  require(is_unresolved(event), CL_INVALID_OPERATION);
  end_event(event, status);
  submit_ready_commands();
}

void set_event_callback(cl_event handle, cl_int stage, void (*callback)(cl_event, cl_int, void*),
                        void* data) {
  const Event event = _cl_event::checked(handle);
  require(callback != nullptr && stage >= CL_COMPLETE && stage <= CL_SUBMITTED, CL_INVALID_VALUE);
  event->callbacks.emplace_back(
      [=](cl_int status) { callback(handle, status < CL_COMPLETE ? status : stage, data); });
  if (event->status <= CL_COMPLETE) return end_event(event, event->status);
  if (!is_unresolved(event)) await_event(event);
}

template <cl_command_type Type>
void enqueue_marker(cl_command_queue queue, cl_uint count, const cl_event* awaited,
                    cl_event* event) {
  enqueue(queue, Type, {count, awaited, event}, false, &compute::Gpu::marker);
}

}  // namespace

void enqueue(cl_command_queue queue, cl_command_type type, const Dependencies& dependencies,
             bool blocks, _cl_event::Action action) {
  const Event event = _cl_event::create();
  event->queue = _cl_command_queue::checked(queue);
  event->context = queue->context;
  event->type = type;
  event->awaited = events_in(dependencies.count, dependencies.awaited, CL_INVALID_EVENT_WAIT_LIST);
  for (const Event& awaited : event->awaited)
    require(awaited->context == event->context, CL_INVALID_CONTEXT);
  event->action = std::move(action);
  the_gpu();  // the driver's set-up is not part of the first command
  event->queued = rc1000_now(the_node());
  queue->last = event;
  commands().held.push_back(event);
  submit_ready_commands();
  if (blocks) {
    await_event(event);
    require(!has_failed(event), event->status);
  }
  if (dependencies.event != nullptr) *dependencies.event = event->give_to_program();
}

void update_events() {
  for (std::list<Event>& submitted = commands().submitted;
       !submitted.empty() && submitted.front()->completion->is_done; submitted.pop_front()) {
    end_event(submitted.front(),
              submitted.front()->completion->has_failed ? CL_OUT_OF_RESOURCES : CL_COMPLETE);
  }
}

void add_event_calls(cl_icd_dispatch& table) {
  table.clWaitForEvents = Entry<wait_for_events>::call;
  table.clFlush = Entry<flush_queue>::call;
  table.clFinish = Entry<finish_queue>::call;
  table.clGetEventInfo = Entry<get_event_info>::call;
  table.clGetEventProfilingInfo = Entry<get_profiling_info>::call;
  table.clRetainEvent = Entry<_cl_event::retain>::call;
  table.clReleaseEvent = Entry<_cl_event::release>::call;
  table.clCreateUserEvent = Entry<create_user_event>::call;
  table.clSetUserEventStatus = Entry<set_user_event_status>::call;
  table.clSetEventCallback = Entry<set_event_callback>::call;
  constexpr auto kMarker = Entry<enqueue_marker<CL_COMMAND_MARKER>>::call;
  constexpr auto kBarrier = Entry<enqueue_marker<CL_COMMAND_BARRIER>>::call;
  table.clEnqueueMarkerWithWaitList = kMarker;
  table.clEnqueueBarrierWithWaitList = kBarrier;
  table.clEnqueueMarker = [](cl_command_queue queue, cl_event* event) {
    return kMarker(queue, 0, nullptr, event);
  };
  table.clEnqueueBarrier = [](cl_command_queue queue) {
    return kBarrier(queue, 0, nullptr, nullptr);
  };
  table.clEnqueueWaitForEvents = [](cl_command_queue queue, cl_uint count,
                                    const cl_event* awaited) {
    return kBarrier(queue, count, awaited, nullptr);
  };
}

}  // namespace rc1000::opencl
