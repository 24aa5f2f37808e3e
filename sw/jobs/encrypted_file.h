// Files in the format of `openssl enc`: "Salted__", eight bytes of salt, and the data in counter
// mode.
#pragma once

#include <optional>
#include <string>

#include "base/observer.h"
#include "base/output.h"
#include "sw/fastaes/password.h"
#include "sw/jobs/job_report.h"
#include "sw/jobs/machine_run.h"
#include "sw/jobs/shared_job.h"

namespace rc1000::jobs {

struct FileRequest {
  MachineRequest machine;
  std::string input;  // "-" is standard input
  bool decrypts = false;
  fastaes::Derivation derivation;  // the salt is generated, or read from the input
  PasswordSource password;
};

// Writes the result to `output`, which the caller commits. Returns nothing if the simulated machine
// has failed.
std::optional<JobReport> crypt_file(const FileRequest& request, Output& output, Observer& observer);

}  // namespace rc1000::jobs
