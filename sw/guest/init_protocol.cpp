#include "sw/guest/init_protocol.h"

#include <sstream>

#include "base/text.h"

namespace rc1000::guest {

void InitProtocol::receive(std::string_view bytes, const std::function<void()>& on_ready) {
  input_ += bytes;
  while (const auto line = take_line(input_)) handle_line(*line, on_ready);
}

std::optional<InitProtocol::Result> InitProtocol::result() const {
  if (!failure_.empty()) throw run_failed("{}", failure_);
  return status_ ? std::optional(Result{*status_, fetched_bytes_}) : std::nullopt;
}

void InitProtocol::handle_line(const std::string& line, const std::function<void()>& on_ready) {
  std::istringstream words(line);
  std::string verb;
  std::uint64_t number = 0;
  const bool has_number = static_cast<bool>(words >> verb >> number);
  has_booted_ = true;
  if (verb == "ready") {
    if (!has_started_.exchange(true)) on_ready();
  } else if (verb == "section" && debugger_ != nullptr && number < modules_.size()) {
    std::string name;
    std::uint64_t address = 0;
    if (words >> name >> std::hex >> address)
      debugger_->add_section(modules_[number].file, name, address);
  } else if (verb == "file") {
    fetched_bytes_.emplace_back(number);
  } else if (verb == "missing") {
    fetched_bytes_.emplace_back();
  } else if (verb == "exit") {
    status_ = static_cast<int>(number);
    if (!has_number || fetched_bytes_.size() != request_.fetches.size())
      failure_ = "the guest's first process has failed";
  } else if (verb == "full") {
    failure_ = fmt::format("the initramfs and the files do not fit in the guest; raise {}",
                           request_.labels.memory);
  } else if (verb == "unloadable" && number < modules_.size()) {
    failure_ = fmt::format(
        "the guest cannot load {}; its initialisation has failed, or it was not built for this "
        "kernel",
        modules_[number].file.filename().string());
  } else if (verb == "diskless") {
    failure_ = fmt::format(
        "the guest cannot write the files to fetch; its kernel needs the NVMe driver, built in or "
        "given with {}",
        request_.labels.modules);
  }
}

}  // namespace rc1000::guest
