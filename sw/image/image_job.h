// Encrypts or decrypts an image's pixels, so that the result is still an image that can be viewed.
//
// An encrypted image stores a note: a line of text that records how its cipher key was derived.
// The note has one of two forms:
//   aes-128-ctr pbkdf2-sha256 iter=10000 salt=0011223344556677
//   aes-128-ctr key
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/observer.h"
#include "base/output.h"
#include "sw/fastaes/job.h"
#include "sw/jobs/job_report.h"
#include "sw/jobs/machine_run.h"
#include "sw/jobs/shared_job.h"

namespace rc1000::image {

struct ImageRequest {
  // The caller's names for the fields below, for use in messages.
  struct Labels {
    const char* decrypts;
    const char* key;
    const char* key_bits;
    const char* iterations;
  };

  jobs::MachineRequest machine;
  std::string input;   // "-" is standard input
  std::string output;  // its extension chooses the format
  bool decrypts = false;
  std::optional<fastaes::Job> key;  // a key and a first counter, instead of a password
  jobs::PasswordSource password;
  // For a password. When decrypting, these must agree with the image's note.
  std::optional<unsigned> key_bits;
  std::optional<std::uint64_t> iterations;
  Labels labels;
};

// Writes the image to `output`, and an HTML page to `page` unless that is null. The caller commits
// both. Returns nothing if the simulated machine has failed.
std::optional<jobs::JobReport> crypt_image(const ImageRequest& request, Output& output,
                                           Output* page, Observer& observer);

}  // namespace rc1000::image
