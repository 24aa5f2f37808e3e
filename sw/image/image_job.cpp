#include "sw/image/image_job.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "sw/image/image_file.h"
#include "sw/image/image_note.h"
#include "sw/image/image_page.h"
#include "sw/jobs/design_checks.h"

namespace rc1000::image {
namespace {

constexpr std::size_t kMaxImageFileBytes = std::size_t{1} << 30;

Bytes read_whole(Input& input) {
  constexpr std::size_t kPiece = std::size_t{1} << 20;
  Bytes file;
  for (std::size_t count = kPiece; count == kPiece;) {
    if (input.size().value_or(file.size()) > kMaxImageFileBytes) {
      throw bad_image("is larger than the limit of 1GiB");
    }
    const std::size_t start = file.size();
    file.resize(start + kPiece);
    count = input.read(start, std::span(file).subspan(start));
    file.resize(start + count);
  }
  return file;
}

// Puts the file's name at the start of a bad_image() error.
template <typename Action>
auto with_file_name(const std::string& name, Action action) {
  try {
    return action();
  } catch (const Error& reason) {
    if (!is_bad_image(reason)) throw;
    throw bad_input("{} {}", name, reason.what());
  }
}

// Returns the output's format. Rejects an output that would replace the only copy of the input's
// metadata.
const char* output_format(const ImageRequest& request, const Output& output, const Image& image) {
  const char* format = format_for(request.output, image);
  if (!image.metadata.empty() && request.output != "-" &&
      is_same_file(input_path(request.input), request.output)) {
    throw bad_image("would be replaced, and lose {}; give {} another file",
                    fmt::join(image.metadata, ", "), output.label());
  }
  return format;
}

bool may_be_encrypted_image(const std::string& path) {
  try {
    return !decode_image(read_whole(*open_input(path, false))).note.empty();
  } catch (const Error& error) {
    return !is_bad_image(error);  // a file that cannot be read may be encrypted
  }
}

// Returns the cipher key and first counter, and sets `note` to the output image's note.
fastaes::Job cipher_for_image(const ImageRequest& request, const Image& image, std::string& note) {
  // A second note would replace the first, and with it the salt.
  if (!request.decrypts && !image.note.empty()) {
    throw bad_image("is encrypted already; give {}", request.labels.decrypts);
  }
  if (request.key) {
    if (image.note.find("salt=") != std::string::npos) {
      throw bad_image("was encrypted with a password, and needs it");
    }
    fastaes::Job job = *request.key;
    const std::string keyed = fmt::format("aes-{}-ctr key", 8 * job.key.size());
    if (!image.note.empty() && image.note != keyed) {
      throw bad_image("was encrypted with a key of another size");
    }
    note = request.decrypts ? "" : keyed;
    return job;
  }
  if (image.note.ends_with("-ctr key"))
    throw bad_image("was encrypted with {}, and needs them", request.labels.key);
  fastaes::Derivation derivation;
  if (request.decrypts) {
    derivation = derivation_in(image.note);
    if (request.key_bits.value_or(derivation.key_bits) != derivation.key_bits ||
        request.iterations.value_or(derivation.iterations) != derivation.iterations) {
      throw bad_image("was encrypted with {} {} and {} {}", request.labels.key_bits,
                      derivation.key_bits, request.labels.iterations, derivation.iterations);
    }
  } else {
    derivation = {request.key_bits.value_or(derivation.key_bits),
                  request.iterations.value_or(derivation.iterations), fastaes::random_salt()};
  }
  jobs::check_key_size(derivation.key_bits, request.machine.devices, request.machine.settings);
  note = request.decrypts ? "" : note_for(derivation);
  return fastaes::cipher_from_password(request.password(), derivation);
}

}  // namespace

std::optional<jobs::JobReport> crypt_image(const ImageRequest& request, Output& output,
                                           Output* page, Observer& observer) {
  const std::string name = input_name(request.input);
  const Image before = with_file_name(
      name, [&] { return decode_image(read_whole(*open_input(request.input, false))); });
  const char* format =
      with_file_name(request.output, [&] { return output_format(request, output, before); });
  // An image that was encrypted with a key still decrypts after another program drops its note.
  if (request.decrypts && output.replaces() &&
      (is_same_file(input_path(request.input), request.output) ||
       may_be_encrypted_image(request.output))) {
    output.back_up_original(jobs::kReasonForBackup, observer);
  }

  Image after = before;
  fastaes::Job job =
      with_file_name(name, [&] { return cipher_for_image(request, before, after.note); });
  if (!before.metadata.empty()) {
    observer.message(fmt::format("warning: the output leaves out this metadata of {}: {}", name,
                                 fmt::join(before.metadata, ", ")));
  }
  job.write = fastaes::writer_to(after.pixels.data());
  auto report =
      jobs::run_shared_job(request.machine, job, *input_in_memory(before.pixels), observer);
  if (!report || !report->succeeded()) return report;

  const auto encode = [&] { return encode_image(format, after); };
  output.write(with_file_name(request.output, encode));
  if (page != nullptr) {
    page->restrict_to_owner();  // it shows the unencrypted image
    page->write(image_page({std::filesystem::path(name).filename(), before, after, request.decrypts,
                            job.key, *report}));
  }
  return report;
}

}  // namespace rc1000::image
