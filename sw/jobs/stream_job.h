// Sends a file through a bus design's streams, as one frame.
#pragma once

#include <optional>

#include "base/input.h"
#include "base/observer.h"
#include "base/output.h"
#include "sw/jobs/job_request.h"

namespace rc1000::jobs {

// Throws Error unless the design has one stream each way, and runs alone on one card.
void check_stream_job(const MachineRequest& machine);

// Throws Error if the design's input stream cannot take a frame of this length.
void check_frame_length(const platform::Settings& settings, std::uint64_t bytes);

// Every member throws Error.
class FrameSender {
 public:
  // Loads the design of the settings into the node's first card.
  FrameSender(rc1000_node* node, platform::Settings settings);
  ~FrameSender();

  // Call it once.
  std::pair<fastaes::Result, JobReport::Stream> send(Input& input, const fastaes::Writer& write,
                                                     const Observer::Progress& progress);

 private:
  class Transfer;

  platform::Settings settings_;
  std::unique_ptr<Transfer> transfer_;
};

// `output` may be null. Returns nothing if the simulated machine has failed.
std::optional<JobReport> run_stream_job(const JobRequest& request, Input& input, Output* output,
                                        Observer& observer);

}  // namespace rc1000::jobs
