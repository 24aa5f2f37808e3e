#include "sw/guest/guest.h"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <list>

#include "base/files.h"
#include "sw/guest/initramfs.h"
#include "sw/guest/virtual_machine.h"

namespace rc1000::guest {
namespace {

// One run of a guest: its files, its virtual machine, and the files that it returns.
class Guest {
 public:
  Guest(const GuestRequest& request, Observer& observer)
      : request_(request),
        observer_(observer),
        modules_(prepare_modules(request, observer)),
        initramfs_(make_initramfs(request, modules_)),
        debugger_(request.gdb_script ? std::make_unique<GuestDebugger>(
                                           *request.gdb_script, request.labels.gdb_script, observer)
                                     : nullptr),
        init_(request, modules_, debugger_.get()),
        virtual_machine_((request.kind == GuestKind::kQemu ? make_qemu : make_uml)(
            {request, initramfs_, disk_, init_, debugger_.get(), observer})) {
    for (const auto& path : request.fetches) outputs_.emplace_back(request.labels.fetches, path);
    if (ftruncate(disk_.number(), static_cast<off_t>(request.ram_bytes >> 20 << 20)) != 0)
      throw run_failed("the guest's disk cannot be made: {}", std::strerror(errno));
  }

  platform::Transport& transport() { return virtual_machine_->transport(); }
  // The guest's script may also load a module that was copied as a file.
  std::vector<std::filesystem::path> module_files() const;

  void show(const Diagnostic& diagnostic) const {
    observer_.diagnostic(diagnostic);
    if (debugger_ && diagnostic.policy && init_.has_started())
      virtual_machine_->stop_for_debugger();
  }

  // Throws unless the guest finishes.
  InitProtocol::Result run(platform::GuestMachine& machine);
  // Copies the requested files from the guest's disk. Returns whether all were copied.
  bool fetch(const InitProtocol::Result& result, bool has_failed);

 private:
  Error early_exit_error(const platform::GuestMachine& machine) const;

  const GuestRequest& request_;
  Observer& observer_;
  std::vector<Module> modules_;
  Descriptor initramfs_;
  Descriptor disk_ = memory_file();
  std::list<Output> outputs_;
  std::unique_ptr<GuestDebugger> debugger_;
  InitProtocol init_;
  std::unique_ptr<VirtualMachine> virtual_machine_;
};

std::vector<std::filesystem::path> Guest::module_files() const {
  std::vector<std::filesystem::path> files(modules_.size());
  std::ranges::transform(modules_, files.begin(), &Module::file);
  std::ranges::copy_if(request_.files, std::back_inserter(files),
                       [](const auto& file) { return file.extension() == ".ko"; });
  return files;
}

InitProtocol::Result Guest::run(platform::GuestMachine& machine) {
  std::function<void()> serve_debugger;
  if (debugger_) serve_debugger = [&] { debugger_->serve([&] { return machine.dump(); }); };
  const auto result = virtual_machine_->run([&] { machine.run(serve_debugger); });
  if (!result) throw early_exit_error(machine);
  return *result;
}

Error Guest::early_exit_error(const platform::GuestMachine& machine) const {
  for (const Diagnostic& diagnostic : machine.diagnostics()) {
    if (diagnostic.policy == Policy::kAbort)
      return run_failed("the guest is stopped, because check.{} is abort", diagnostic.rule);
  }
  if (const std::string failure = virtual_machine_->process_failure(); !failure.empty())
    return run_failed("{}", failure);
  if (request_.kind == GuestKind::kUml && std::ranges::any_of(machine.diagnostics(), is_error))
    return run_failed("the guest cannot continue after the error above");
  if (init_.has_started())
    return run_failed("the guest has panicked or been shut down before its work was done");
  return run_failed(
      "the guest has panicked or been shut down while it booted or loaded a module; if its root "
      "did not fit, raise {}",
      request_.labels.memory);
}

bool Guest::fetch(const InitProtocol::Result& result, bool has_failed) {
  bool has_all = true;
  std::uint64_t offset = 0;
  for (std::size_t number = 0; Output & output : outputs_) {
    const std::filesystem::path& path = request_.fetches[number];
    const std::optional<std::uint64_t> size = result.fetched_bytes.at(number++);
    const auto is_this = [&path](const auto& input) { return is_same_file(input, path); };
    if (has_failed && std::ranges::any_of(request_.files, is_this))
      output.back_up_original("because the command failed, and may have left it half changed",
                              observer_);
    try {
      if (!size) {
        throw run_failed("there is no file /work/{} in the guest to fetch", name_in_guest(path));
      }
      std::vector<std::uint8_t> bytes(std::min(*size, request_.ram_bytes));
      if (disk_.read(bytes, std::exchange(offset, offset + *size)) != std::ssize(bytes))
        throw run_failed("the files to fetch are larger than {}", request_.labels.memory);
      output.write(bytes);
      output.finish();
      output.commit();
    } catch (const Error& failure) {
      observer_.message(std::string("error: ") + failure.what());
      has_all = false;
    }
  }
  return has_all;
}

}  // namespace

std::string describe_exit(const char* program, int status) {
  if (WIFSIGNALED(status)) {
    return fmt::format("{} has died of signal {} ({})", program, WTERMSIG(status),
                       strsignal(WTERMSIG(status)));
  }
  return status != 0 ? fmt::format("{} has failed with status {}", program, WEXITSTATUS(status))
                     : "";
}

GuestResult run_guest(const GuestRequest& request, Observer& observer) {
  Guest guest(request, observer);
  platform::GuestMachine machine(
      request.settings, guest.transport(), guest.module_files(),
      [&guest](const Diagnostic& diagnostic) { guest.show(diagnostic); }, request.recording);

  std::optional<InitProtocol::Result> result;
  std::string failure;
  try {
    result = guest.run(machine);
    if (result->timed_out) throw timeout_error(request);
    if (result->status != 0) failure = fmt::format("the guest's exit status is {}", result->status);
  } catch (const std::runtime_error& error) {
    failure = error.what();
    observer.message("error: " + failure);
  }
  machine.close(failure);

  const bool has_failed = !failure.empty() || std::ranges::any_of(machine.diagnostics(), is_error);
  return {has_failed, result && guest.fetch(*result, has_failed),
          result && !result->timed_out ? result->status : 0};
}

}  // namespace rc1000::guest
