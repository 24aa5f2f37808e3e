// Implements the C interface of fastaes.h, using job.h and split.h.
#include <rc1000/card.h>
#include <rc1000/gpu_queue.h>

#include <algorithm>
#include <atomic>
#include <string>

#include "sw/fastaes/cluster.h"
#include "sw/fastaes/fastaes.h"
#include "sw/fastaes/split.h"

using namespace rc1000::fastaes;
using rc1000::Error;

struct fastaes_library {
  rc1000_machine* machine = nullptr;
  bool owns_machine = false;
  rc1000_node* node = nullptr;
  std::vector<fastaes_device> listed;
  std::array<std::unique_ptr<Device>, FASTAES_MAX_DEVICES> opened;
  std::atomic<bool> in_use = false;
  std::atomic<bool> cancelled = false;
};

namespace {

// Two libraries on one machine would drive the same devices. Machine handles are never reused.
std::atomic<rc1000_machine*> attached_machine = nullptr;

void require(const void* pointer, const char* name) {
  if (pointer != nullptr) return;
  throw Error(RC1000_E_ARGUMENT, "the argument `{}` is null", name);
}

template <typename Body>
rc1000_status as_status(Body body) noexcept {
  try {
    body();
    return RC1000_OK;
  } catch (const Error& error) {
    return rc1000_fail(error.status(), "%s", error.what());
  } catch (const std::bad_alloc&) {
    return rc1000_fail(RC1000_E_MEMORY, "%s", kOutOfMemory);
  } catch (const std::exception& error) {
    return rc1000_fail(RC1000_E_INTERNAL, "%s", error.what());
  }
}

template <typename Callback, typename... Arguments>
auto call_back(Callback callback, Arguments... arguments) {
  try {
    return callback(arguments...);
  } catch (...) {
    throw Error(RC1000_E_CANCELLED, "a callback has thrown an exception");
  }
}

template <typename Body>
// Runs the body of an API call. Rejects concurrent calls, and converts an exception to a status.
rc1000_status with(fastaes_library* library, Body body) noexcept {
  if (library == nullptr) return rc1000_fail(RC1000_E_ARGUMENT, "the argument `library` is null");
  if (library->in_use.exchange(true)) {
    return rc1000_fail(RC1000_E_BUSY, "FastAES is in another call, which has to end first");
  }
  const rc1000_status status = as_status(body);
  library->in_use = false;
  return status;
}

void enumerate(fastaes_library& library) {
  const auto add = [&library](fastaes_kind kind, const char* name, const char* setting) {
    const char* model = nullptr;
    check(rc1000_setting_text(library.node, setting, &model));
    library.listed.push_back({kind, name, model, {}});
  };
  const auto is_on_a_bus = [&library](std::uint16_t vendor_id, std::uint16_t device_id) {
    rc1000_device* found = nullptr;
    return rc1000_find_device(library.node, vendor_id, device_id, 0, &found) == RC1000_OK;
  };
  if (is_on_a_bus(RC1000_CARD_VENDOR_ID, RC1000_CARD_DEVICE_ID)) {
    add(FASTAES_FPGA, "fpga", "fpga.design");
  }
  if (is_on_a_bus(RC1000_GPU_VENDOR_ID, RC1000_GPU_DEVICE_ID))
    add(FASTAES_GPU, "gpu", "gpu.profile");
  add(FASTAES_CPU, "cpu", "cpu.profile");
}

Device& device_of(fastaes_library& library, unsigned number) {
  if (number >= library.listed.size()) {
    throw Error(RC1000_E_NOT_FOUND, "there is no device {}; there are {}", number,
                library.listed.size());
  }
  std::unique_ptr<Device>& device = library.opened[number];
  if (!device)
    device = open_on_every_node(library.machine, static_cast<Kind>(library.listed[number].kind));
  return *device;
}

std::vector<unsigned> numbers_in(unsigned mask) {
  if (mask == 0) throw Error(RC1000_E_ARGUMENT, "the job names no device; set bit n for device n");
  std::vector<unsigned> numbers;
  for (unsigned number = 0; mask != 0; ++number, mask >>= 1) {
    if ((mask & 1U) != 0) numbers.push_back(number);
  }
  return numbers;
}

// `job` supplies the read and write callbacks.
void perform(fastaes_library& library, const fastaes_job* request, Job job,
             fastaes_result& result) {
  require(request, "job");
  require(request->key, "job->key");
  check(check_key_length(request->key_bytes));
  if (std::ranges::count(request->reserved, 0) != std::ssize(request->reserved)) {
    throw Error(RC1000_E_ARGUMENT, "job->reserved is not zero; clear the whole job first");
  }
  library.cancelled = false;
  job.key.assign(request->key, request->key + request->key_bytes);
  std::ranges::copy(request->iv, job.iv.begin());
  const auto throw_if_cancelled = [&library] {
    if (library.cancelled) throw Error(RC1000_E_CANCELLED, "the job was cancelled");
  };
  job.write = [&, write = std::move(job.write)](std::span<const std::uint8_t> data) {
    throw_if_cancelled();
    write(data);
    result.bytes += data.size();
    if (request->progress != nullptr &&
        call_back(request->progress, request->context, result.bytes) != 0) {
      library.cancelled = true;
    }
    throw_if_cancelled();
  };

  const std::vector<unsigned> numbers = numbers_in(request->devices);
  std::vector<Device*> devices;
  devices.reserve(numbers.size());
  for (const unsigned number : numbers) devices.push_back(&device_of(library, number));
  const Split split = run_split(library.node, devices, job);
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    if (const auto& wrong = split.shares[i].first_mismatch) {
      throw Error(RC1000_E_DEVICE, "the output of the {} differs from OpenSSL's at byte {}",
                  library.listed[numbers[i]].name, *wrong);
    }
  }
  result.total = split.total;
  for (std::size_t i = 0; i < numbers.size(); ++i) {
    const Result& share = split.shares[i];
    result.shares[numbers[i]] = {share.bytes,
                                 share.total,
                                 share.processing.busy,
                                 share.transfers.upload,
                                 share.transfers.download,
                                 share.transfers.scatter,
                                 share.transfers.gather};
  }
}

// Clears and returns `*result`, or `spare` if the caller passed null.
fastaes_result& cleared(fastaes_result* result, fastaes_result& spare) {
  return (result != nullptr ? *result : spare) = {};
}

}  // namespace

rc1000_status fastaes_attach(rc1000_machine* machine, fastaes_library** library) {
  return as_status([&] {
    require(library, "library");
    auto made = std::make_unique<fastaes_library>();
    made->machine = machine;
    check(rc1000_get_node(machine, 0, &made->node));
    if (attached_machine == machine)
      throw Error(RC1000_E_BUSY, "FastAES is open on this machine already");
    enumerate(*made);
    attached_machine = machine;
    *library = made.release();
  });
}

rc1000_status fastaes_open(const char* settings, fastaes_library** library) {
  return as_status([&] {
    require(library, "library");
    rc1000_machine* machine = nullptr;
    check(rc1000_open(settings, &machine));
    try {
      check(fastaes_attach(machine, library));
    } catch (const Error&) {
      rc1000_close(machine);
      throw;
    }
    (*library)->owns_machine = true;
  });
}

rc1000_status fastaes_close(fastaes_library* library) {
  if (library == nullptr) return RC1000_OK;
  const rc1000_status status = with(library, [&] { library->opened = {}; });
  if (status != RC1000_OK) return status;
  const std::unique_ptr<fastaes_library> ended(library);
  if (attached_machine == library->machine) attached_machine = nullptr;
  return library->owns_machine ? rc1000_close(library->machine) : RC1000_OK;
}

rc1000_status fastaes_list(fastaes_library* library, const fastaes_device** devices,
                           unsigned* count) {
  return with(library, [&] {
    require(devices, "devices");
    require(count, "count");
    *devices = library->listed.data();
    *count = static_cast<unsigned>(library->listed.size());
  });
}

rc1000_status fastaes_get(fastaes_library* library, unsigned device, fastaes_parameter parameter,
                          uint64_t* value) {
  return with(library, [&] {
    require(value, "value");
    *value = device_of(*library, device).get(parameter);
  });
}

rc1000_status fastaes_set(fastaes_library* library, unsigned device, fastaes_parameter parameter,
                          uint64_t value) {
  return with(library, [&] { device_of(*library, device).set(parameter, value); });
}

rc1000_status fastaes_crypt(fastaes_library* library, const fastaes_job* job, const void* in,
                            void* out, size_t bytes, fastaes_result* result) {
  fastaes_result spare;
  fastaes_result& outcome = cleared(result, spare);
  return with(library, [&] {
    if (bytes != 0) require(in, "in");
    if (bytes != 0) require(out, "out");
    Job copying;
    copying.read = reader_of({static_cast<const std::uint8_t*>(in), bytes});
    copying.write = writer_to(static_cast<std::uint8_t*>(out));
    perform(*library, job, std::move(copying), outcome);
  });
}

rc1000_status fastaes_stream(fastaes_library* library, const fastaes_job* job, fastaes_reader read,
                             fastaes_writer write, fastaes_result* result) {
  fastaes_result spare;
  fastaes_result& outcome = cleared(result, spare);
  return with(library, [&] {
    require(reinterpret_cast<void*>(read), "read");
    require(reinterpret_cast<void*>(write), "write");
    Job streaming;
    streaming.read = [&](std::uint64_t /*offset*/, std::span<std::uint8_t> buffer) {
      std::size_t filled = 0;
      for (std::ptrdiff_t count = 1; count > 0 && filled < buffer.size(); filled += count) {
        const std::size_t room = buffer.size() - filled;
        count = call_back(read, job->context, buffer.data() + filled, room);
        if (count < 0 || library->cancelled) {
          throw Error(RC1000_E_CANCELLED, "the job was cancelled while its input was being read");
        }
        if (static_cast<std::size_t>(count) > room) {
          throw Error(RC1000_E_ARGUMENT, "the reader has returned more than it had room for");
        }
      }
      return filled;
    };
    streaming.write = [&](std::span<const std::uint8_t> data) {
      if (call_back(write, job->context, data.data(), data.size()) == 0) return;
      throw Error(RC1000_E_CANCELLED, "the job was cancelled by its writer");
    };
    perform(*library, job, std::move(streaming), outcome);
  });
}

void fastaes_cancel(fastaes_library* library) {
  if (library != nullptr) library->cancelled = true;
}
