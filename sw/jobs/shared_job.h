// The machine of `encrypt`, `decrypt` and `image`, which split one AES job over its devices.
#pragma once

#include "sw/cli/device_names.h"
#include "sw/cli/input.h"
#include "sw/cli/job_report.h"

namespace rc1000::cli {

class CryptMachine {
 public:
  // Reads the settings, once, since their file may be a pipe. Throws what is wrong with them, the
  // devices or the files' names, before anyone has typed a password or waited for a key.
  // `options` must outlast it.
  CryptMachine(const char* command, const Options& options);

  void refuse_key_size(std::size_t bits) const;

  // `job` brings the cipher and the writer. Gives nothing if the machine has failed.
  std::optional<JobReport> crypt(fastaes::Job job, Input& input) const;

 private:
  const char* command_;
  const Options& options_;
  std::vector<DeviceName> devices_;
  platform::Settings settings_;
};

}  // namespace rc1000::cli
