#include "sw/explore/ranks.h"

#include <dlfcn.h>

#include <deque>

#include "base/error.h"
#include "platform/machine/installation.h"
#include "traces/export/json.h"

namespace rc1000::explore {
namespace {

// Messages are polled, because MPI's blocking calls busy-wait and would occupy a core.
constexpr std::chrono::milliseconds kProbeInterval{2};

const mpi_calls* load_mpi() {
  const std::filesystem::path file = platform::library_folder() / "rc1000/mpi.so";
  // Open MPI's plug-ins need its symbols to be global.
  void* module = dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
  const void* calls = module != nullptr ? dlsym(module, MPI_MODULE_SYMBOL) : nullptr;
  if (calls == nullptr) {
    throw run_failed(
        "to run under mpirun, install the package libopenmpi-dev and build rc1000 again ({})",
        dlerror());
  }
  return static_cast<const mpi_calls*>(calls);
}

// Arguments need not be UTF-8, so they are sent as bytes.
nlohmann::ordered_json packed(const Task& task) {
  nlohmann::ordered_json words;
  for (const std::string& word : task) {
    words.push_back(std::vector<std::uint8_t>(word.begin(), word.end()));
  }
  return words;
}

Task unpacked(const nlohmann::ordered_json& words) {
  Task task;
  for (const auto& bytes : words.get<std::vector<std::vector<std::uint8_t>>>()) {
    task.emplace_back(bytes.begin(), bytes.end());
  }
  return task;
}

}  // namespace

Ranks::Ranks(std::optional<std::size_t> jobs, MakeRunner make_runner)
    : make_runner_(std::move(make_runner)) {
  if (std::getenv("OMPI_COMM_WORLD_SIZE") != nullptr) {
    mpi_ = load_mpi();
    // MPI's threads inherit this mask, so that only the ProcessPool receives signals.
    const BlockedSignals blocked;
    mpi_->start(&rank_, &count_);
  }
  jobs_ = jobs.value_or(mpi_ != nullptr ? 1 : usable_cores());
}

Ranks::~Ranks() {
  if (mpi_ == nullptr || is_busy_) return;
  for (int rank = 1; is_root() && rank < count_; ++rank) mpi_->send(rank, "null", 4);
  mpi_->finish();
}

void Ranks::run(std::size_t count, const std::function<Task(std::size_t)>& make_task,
                const std::function<void(std::size_t, Outcome)>& on_end,
                const std::function<bool()>& is_enough) {
  const std::unique_ptr<TaskRunner> processes = make_runner_();
  is_busy_ = true;
  std::deque<int> free_slots;  // a rank's number, once for each process that it can start
  for (std::size_t place = 0; place < jobs_ * count_; ++place) {
    free_slots.push_back(static_cast<int>(place % count_));
  }
  std::size_t started = 0;
  for (std::size_t ended = 0; ended < count;) {
    for (; started < count && !free_slots.empty(); ++started, free_slots.pop_front()) {
      if (free_slots.front() == 0) {
        processes->start(started, make_task(started));
      } else {
        send(free_slots.front(), {{"number", started}, {"task", packed(make_task(started))}});
      }
    }
    if (const std::optional<Message> message = receive()) {
      on_end(message->content.at("number"), message->content.at("outcome"));
      free_slots.push_back(message->from);
      ++ended;
    } else if (auto own = processes->wait(count_ > 1 ? kProbeInterval : std::chrono::seconds(1))) {
      on_end(own->first, std::move(own->second));
      free_slots.push_back(0);
      ++ended;
    }
    if (is_enough && is_enough()) count = started;
  }
  is_busy_ = false;
}

void Ranks::serve() {
  const std::unique_ptr<TaskRunner> processes = make_runner_();
  is_busy_ = true;
  while (is_busy_) {
    if (const std::optional<Message> message = receive()) {
      is_busy_ = !message->content.is_null();
      if (is_busy_) {
        processes->start(message->content.at("number"), unpacked(message->content.at("task")));
      }
    } else if (const auto ended = processes->wait(kProbeInterval)) {
      send(0, {{"number", ended->first}, {"outcome", ended->second}});
    }
  }
}

void Ranks::send(int to, const nlohmann::ordered_json& content) const {
  const std::string text = traces::text_of(content);
  mpi_->send(to, text.data(), static_cast<int>(text.size()));
}

std::optional<Ranks::Message> Ranks::receive() const {
  int from = 0;
  int length = 0;
  if (mpi_ == nullptr || mpi_->probe(&from, &length) == 0) return std::nullopt;
  std::string text(length, '\0');
  mpi_->receive(from, text.data(), length);
  return Message{from, nlohmann::ordered_json::parse(text)};
}

}  // namespace rc1000::explore
