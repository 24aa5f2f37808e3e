// The GPU's registers, command dispatch and engines. Its error handling is in gpu_rules.cpp.
#include "models/gpu/gpu.h"

#include <fmt/core.h>
#include <rc1000/regs/gpu.h>

#include "models/gpu/gpu_table.h"
#include "models/tlm/kernel_time.h"

namespace rc1000::gpu {

static_assert(sizeof(rc1000_gpu_command) == 64 && sizeof(rc1000_gpu_segment) == 16 &&
              sizeof(rc1000_gpu_launch) == 96);

namespace {

constexpr std::uint32_t kWindowBytes = 4096;
constexpr std::uint32_t k3dControllerClass = 0x030200;
constexpr std::size_t kOpenClStackBytes = std::size_t{8} << 20;

enum class QueueState { kEmpty, kBusy, kHalted, kResetting };
constexpr const char* kQueueStates[] = {"empty", "busy", "halted", "resetting"};
constexpr const char* kCopyStates[] = {"idle", "upload", "download"};  // by opcode
enum class LaunchState { kIdle, kLaunching, kRunning };
constexpr const char* kLaunchStates[] = {"idle", "launching", "running"};
constexpr const char* kCopyCommands[] = {"", "COPY_IN", "COPY_OUT"};  // by opcode

pci::Function::Header gpu_header() {
  pci::Function::Header header{RC1000_GPU_VENDOR_ID, RC1000_GPU_DEVICE_ID, k3dControllerClass, {}};
  header.bars[RC1000_GPU_BAR_REGISTERS] = {kWindowBytes, {.devsel_clocks = 1}};
  return header;
}

constexpr const char* kPastTheEnd = "it reaches past the end of device memory";

}  // namespace

Gpu::Engine::Engine(Recorder& recorder, const std::string& path, const traces::States& states)
    : commands(recorder.track(path, "command")), state(recorder.signal(path + "_state", states)) {}

Gpu::Gpu(const sc_core::sc_module_name& name, const Params& params, KernelTable kernels,
         Recorder& recorder)
    : Function(name, gpu_header(), recorder, params.faults),
      launch_latency_(params.launch_latency),
      watchdog_(params.watchdog),
      kernels_(std::move(kernels)),
      recorder_(recorder),
      registers_(gpu_table::kRegisters, kWindowBytes, recorder.track(this->name(), "register")),
      memory_(params.memory_bytes),
      copy_engine_(*this, memory_.bytes(),
                   recorder.track(fmt::format("{}.copy", this->name()), "descriptor")),
      copies_(recorder, fmt::format("{}.copy", this->name()), {"gpu_copy", kCopyStates}),
      launches_(recorder, fmt::format("{}.compute", this->name()), {"gpu_compute", kLaunchStates}),
      executions_(recorder.track(fmt::format("{}.compute", this->name()), "kernel")),
      queue_state_(recorder.signal(fmt::format("{}.queue_state", this->name()),
                                   {"gpu_queue", kQueueStates})),
      submitted_(recorder.signal(fmt::format("{}.submitted", this->name()), 32)),
      retired_(recorder.signal(fmt::format("{}.retired", this->name()), 32)) {
  registers_.check_as("the GPU (BAR0)", recorder);
  registers_.compute(RC1000_GPU_MEMORY, [this] { return memory_.bytes().size() / 1024; });
  registers_.compute(RC1000_GPU_RETIRED, [this] { return read_retired(); });
  registers_.compute(RC1000_GPU_TIMER_LOW, [this] { return kernel_time_ & UINT32_MAX; });
  registers_.compute(RC1000_GPU_TIMER_HIGH, [this] { return kernel_time_ >> 32; });
  registers_.on_write(RC1000_GPU_RESET,
                      [this](const auto&) { resetting_ = registers_[RC1000_GPU_RESET] != 0; });
  registers_.on_write(RC1000_GPU_SUBMITTED,
                      [this](const auto& write) { ring_doorbell(write.cause); });
  registers_.on_preview(RC1000_GPU_SUBMITTED, [this](const auto& write, Preview& preview) {
    preview.starts_dma = true;
    check_mastering(write.bits, write.cause);
  });
  registers_.on_write(RC1000_GPU_QUEUE_BASE, [this](const auto& write) {
    check_queue_is_empty("QUEUE_BASE", write.cause);
  });
  registers_.on_write(RC1000_GPU_QUEUE_SIZE, [this](const auto& write) {
    check_queue_is_empty("QUEUE_SIZE", write.cause);
  });

  anything_changed_ |= changed_;
  anything_changed_ |= config_written();
  SC_THREAD(dispatch);
  SC_THREAD(run_copies);
  SC_THREAD(run_launches);
  set_stack_size(kOpenClStackBytes);
  SC_METHOD(drive_outputs);
  sensitive << changed_ << interrupt_due();
}

void Gpu::bar_transport(unsigned /*bar*/, tlm::tlm_generic_payload& payload,
                        sc_core::sc_time& /*delay*/) {
  registers_.transport(payload);
  if (payload.is_write()) notify_change();
}

unsigned Gpu::bar_debug(unsigned /*bar*/, tlm::tlm_generic_payload& payload) {
  const unsigned bytes = registers_.debug(payload);
  if (payload.is_write()) changed_.notify(sc_core::SC_ZERO_TIME);
  return bytes;
}

void Gpu::ring_doorbell(const Cause& cause) {
  doorbell_cause_ = cause;
  const std::uint32_t waiting = registers_[RC1000_GPU_SUBMITTED] - dispatched_;
  if (waiting > ring_size()) {
    fault(RC1000_GPU_BAD_COMMAND, {{}, dispatched_, cause},
          "SUBMITTED has gone back, or further ahead than the ring has room for");
  } else {
    check_mastering(registers_[RC1000_GPU_SUBMITTED], cause);
  }
}

bool Gpu::is_busy() const {
  const bool fetches = dispatched_ != registers_[RC1000_GPU_SUBMITTED] && is_master() && !halted();
  return fetches || resetting_ || !engines_idle();
}

std::uint32_t Gpu::ring_size() const {
  return 1U << registers_[RC1000_GPU_QUEUE_SIZE];
}

std::uint64_t Gpu::address_of_command(std::uint32_t number) const {
  return registers_[RC1000_GPU_QUEUE_BASE] + number % ring_size() * sizeof(rc1000_gpu_command);
}

bool Gpu::halted() const {
  return registers_[RC1000_GPU_FAULT] != RC1000_GPU_NO_FAULT;
}

std::uint32_t Gpu::read_retired() const {
  // The result is computed as a distance back from the newest dispatched command, so it stays
  // correct when the 32-bit command numbers wrap.
  std::uint32_t behind = halted() ? dispatched_ - faulty_command_ : 0;
  for (const Engine* engine : {&copies_, &launches_}) {
    if (engine->busy) behind = std::max(behind, dispatched_ - engine->work.number);
  }
  return dispatched_ - behind;
}

void Gpu::drive_outputs() {
  const std::uint32_t pending =
      registers_[RC1000_GPU_IRQ_PENDING] & registers_[RC1000_GPU_IRQ_ENABLE];
  const bool faulty = (pending & RC1000_GPU_IRQ_FAULT) != 0;
  drive_interrupt({pending, faulty ? "IRQ_PENDING.FAULT" : "IRQ_PENDING.DONE", interrupt_cause_});

  QueueState state =
      read_retired() == registers_[RC1000_GPU_SUBMITTED] ? QueueState::kEmpty : QueueState::kBusy;
  if (halted()) state = QueueState::kHalted;
  queue_state_.set(now(), resetting_ ? QueueState::kResetting : state);
  submitted_.set(now(), registers_[RC1000_GPU_SUBMITTED]);
  retired_.set(now(), read_retired());
}

void Gpu::dispatch() {
  for (;;) {
    wait_until([this] {
      return resetting_ ||
             (dispatched_ != registers_[RC1000_GPU_SUBMITTED] && is_master() && !halted());
    });
    if (resetting_) {
      finish_reset();
    } else {
      dispatch_one();
    }
  }
}

void Gpu::dispatch_one() {
  Work work{{}, dispatched_, doorbell_cause_};
  fetch_.prepare(tlm::TLM_READ_COMMAND, address_of_command(dispatched_), &work.command,
                 sizeof work.command, work.cause, "QUEUE_BASE.ADDRESS");
  if (!master(fetch_)) return bus_fault(work, fetch_);

  const unsigned opcode = work.command.opcode;
  const bool is_copy = opcode == RC1000_GPU_COPY_IN || opcode == RC1000_GPU_COPY_OUT;
  if (!is_copy) {
    const auto found = kernels_.find(work.command.opcode);
    if (found == kernels_.end()) {
      return fault(RC1000_GPU_BAD_COMMAND, work, fmt::format("there is no opcode {}", opcode));
    }
    work.kernel = found->second.get();
  }

  if ((work.command.flags & ~(RC1000_GPU_BARRIER | RC1000_GPU_INTERRUPT | RC1000_GPU_TIMESTAMPS)) !=
      0) {
    return fault(RC1000_GPU_BAD_COMMAND, work,
                 fmt::format("its flags, {:#04x}, have a reserved bit set", work.command.flags));
  }

  Engine& engine = is_copy ? copies_ : launches_;
  const bool barrier = (work.command.flags & RC1000_GPU_BARRIER) != 0;
  wait_until([&] { return barrier ? engines_idle() : !engine.busy; });
  if (resetting_ || halted()) return;
  assign(engine, work);
  ++dispatched_;
  notify_change();
}

void Gpu::assign(Engine& engine, const Work& work) {
  engine.busy = true;
  engine.work = work;
  engine.started = now();
  engine.work.cause = engine.commands.add(work.cause, [&work] {
    Record record{.name = work.kernel != nullptr ? work.kernel->command_name()
                                                 : kCopyCommands[work.command.opcode],
                  .start = now(),
                  .local_address = work.command.device_address};
    record.details.add("number", work.number).add("count", work.command.count);
    return record;
  });
  recorder_.fire(trigger::kGpuStart, now());
}

void Gpu::finish_reset() {
  wait_until([this] { return engines_idle(); });
  registers_.reset();
  dispatched_ = 0;
  kernel_time_ = 0;
  resetting_ = false;
  notify_change();
}

void Gpu::run_copies() {
  for (;;) {
    wait_until([this] { return copies_.busy; });
    copies_.state.set(now(), copies_.work.command.opcode);
    const unsigned code = copy_engine_.copy(copies_.work.command, copies_.work.cause, resetting_);
    if (copies_.work.command.opcode == RC1000_GPU_COPY_IN)
      note_change({copies_.work.command.device_address, copy_engine_.last_bytes()});
    if (code == RC1000_GPU_OUT_OF_RANGE) fault(code, copies_.work, kPastTheEnd);
    if (code == RC1000_GPU_BUS_FAULT) bus_fault(copies_.work, copy_engine_.last_request());
    retire(copies_);
  }
}

void Gpu::run_launches() {
  for (;;) {
    wait_until([this] { return launches_.busy; });
    launch(launches_.work);
    retire(launches_);
  }
}

void Gpu::launch(const Work& work) {
  std::vector<Kernel::Range> ranges;
  try {
    ranges = work.kernel->validate(work.command);
  } catch (const Error& error) {
    return fault(RC1000_GPU_BAD_COMMAND, work, error.what());
  }
  const std::size_t size = memory_.bytes().size();
  for (const auto& [address, bytes] : ranges) {
    if (address > size || bytes > size - address) {
      return fault(RC1000_GPU_OUT_OF_RANGE, work, kPastTheEnd);
    }
  }

  launches_.state.set(now(), LaunchState::kLaunching);
  if (!work_for(launch_latency_)) return;
  launches_.state.set(now(), LaunchState::kRunning);
  launches_.started = now();
  if (watchdog_.should_inject()) return hang(work);
  try {
    execute(work, ranges);
  } catch (const Error& error) {
    fault(RC1000_GPU_KERNEL_FAULT, work, error.what());
  }
}

void Gpu::execute(const Work& work, const std::vector<Kernel::Range>& ranges) {
  const Kernel::Execution execution = work.kernel->start(work.command, memory_.bytes());
  const Cause record = executions_.add(work.cause, [&] {
    std::uint64_t bytes = 0;
    const std::span data = execution.data ? std::span(&*execution.data, 1) : std::span(ranges);
    for (const Kernel::Range& range : data) bytes += range.bytes;
    return Record{.name = execution.name,
                  .start = now(),
                  .local_address = data.empty() ? 0 : data.front().address,
                  .bytes = bytes,
                  .details = execution.details};
  });
  const bool completed = work_for(execution.duration);
  executions_.end(record, now());
  if (!completed) return;
  kernel_time_ += execution.duration;
  for (const Kernel::Range& range : ranges) note_change(range, work.kernel);
  work.kernel->finish(work.command, memory_.bytes());
  report_violations({work.command, work.number, record}, execution);
}

void Gpu::note_change(const Kernel::Range& range, const Kernel* author) {
  for (const auto& [opcode, kernel] : kernels_) {
    if (kernel.get() != author) kernel->note_change(range);
  }
}

bool Gpu::work_for(Picoseconds duration) {
  const Picoseconds end = now() + duration;
  while (now() < end && !resetting_) sc_core::wait(to_sc_time(end - now()), changed_);
  return !resetting_;
}

void Gpu::write_timestamps(const Engine& engine) {
  const Work& work = engine.work;
  if ((work.command.flags & RC1000_GPU_TIMESTAMPS) == 0 || halted() || resetting_) return;
  std::array<std::uint64_t, 2> times{engine.started, now()};
  pci::Request request;
  request.prepare(tlm::TLM_WRITE_COMMAND,
                  address_of_command(work.number) + sizeof work.command - sizeof times,
                  times.data(), sizeof times, work.cause, "QUEUE_BASE.ADDRESS");
  if (!master(request)) bus_fault(work, request);
}

void Gpu::retire(Engine& engine) {
  write_timestamps(engine);
  engine.busy = false;
  engine.state.set(now(), 0);
  engine.commands.end(engine.work.cause, now());
  if ((engine.work.command.flags & RC1000_GPU_INTERRUPT) != 0 && !halted()) {
    registers_[RC1000_GPU_IRQ_PENDING] |= RC1000_GPU_IRQ_DONE;
    interrupt_cause_ = engine.work.cause;
  }
  notify_change();
}

}  // namespace rc1000::gpu
