// `image`: encrypts the pixels, and leaves the rest an image that can be viewed.
//
// An encrypted image's note says how its key is made, in one of two forms:
//   aes-128-ctr pbkdf2-sha256 iter=10000 salt=0011223344556677
//   aes-128-ctr key
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "base/files.h"
#include "sw/cli/commands.h"
#include "sw/cli/conclusion.h"
#include "sw/cli/console.h"
#include "sw/cli/crypt_machine.h"
#include "sw/cli/files.h"
#include "sw/cli/image/image.h"
#include "sw/cli/image/image_note.h"
#include "sw/cli/image/image_page.h"
#include "sw/cli/key_text.h"
#include "sw/cli/password.h"

namespace rc1000::cli {
namespace {

constexpr std::size_t kMostImageFileBytes = std::size_t{1} << 30;

Bytes read_whole(Input& input) {
  constexpr std::size_t kPiece = std::size_t{1} << 20;
  Bytes file;
  for (std::size_t count = kPiece; count == kPiece;) {
    if (input.size().value_or(file.size()) > kMostImageFileBytes) {
      throw BadImage("is larger than the limit of 1GiB");
    }
    const std::size_t start = file.size();
    file.resize(start + kPiece);
    count = input.read(start, std::span(file).subspan(start));
    file.resize(start + count);
  }
  return file;
}

// Puts the file's name before what `action` finds wrong with it.
template <typename Action>
auto about(const std::string& name, Action action) {
  try {
    return action();
  } catch (const BadImage& reason) {
    throw Failure(Exit::kBadInput, "{} {}", name, reason.what());
  }
}

void check_image_options(const Options& options) {
  if (!options.in || !options.out) {
    throw Failure(Exit::kBadInput, "image needs {} FILE", options.in ? "--out" : "--in");
  }
  if (options.key.has_value() != options.iv.has_value()) {
    throw Failure(Exit::kBadInput, "--key and --iv go together");
  }
  if (options.key && (options.pass || options.key_bits || options.iterations)) {
    throw Failure(Exit::kBadInput, "--key takes the place of --pass, --key-bits and --iter");
  }
}

// Also rejects an output that would replace the only copy of the input's metadata.
const char* output_format(const Options& options, const Image& image) {
  const char* format = format_for(*options.out, image);
  if (!image.metadata.empty() && options.out != "-" &&
      is_same_file(input_path(*options.in), *options.out)) {
    throw BadImage(fmt::format("would be replaced, and lose {}; give --out another file",
                               fmt::join(image.metadata, ", ")));
  }
  return format;
}

bool may_be_encrypted_image(const std::string& path) {
  try {
    return !decode_image(read_whole(*open_input(path, false))).note.empty();
  } catch (const BadImage&) {
    return false;
  } catch (const Failure&) {  // it cannot be read
    return true;
  }
}

// Also gives the note for the result.
fastaes::Job cipher_for_image(const Options& options, const CryptMachine& machine,
                              const Image& image, std::string& note) {
  // A second note would replace the first, and with it the salt.
  if (!options.decrypts && !image.note.empty()) {
    throw BadImage("is encrypted already; give --decrypt");
  }
  if (options.key) {
    if (image.note.find("salt=") != std::string::npos) {
      throw BadImage("was encrypted with a password, and needs it");
    }
    fastaes::Job job{.key = read_key(*options.key), .iv = read_iv(*options.iv)};
    const std::string keyed = fmt::format("aes-{}-ctr key", 8 * job.key.size());
    if (!image.note.empty() && image.note != keyed) {
      throw BadImage("was encrypted with a key of another size");
    }
    note = options.decrypts ? "" : keyed;
    return job;
  }
  const Derivation typed = read_derivation(options);
  const Derivation derivation = options.decrypts ? derivation_in(image.note) : typed;
  if ((options.key_bits && typed.key_bits != derivation.key_bits) ||
      (options.iterations && typed.iterations != derivation.iterations)) {
    throw BadImage(fmt::format("was encrypted with --key-bits {} and --iter {}",
                               derivation.key_bits, derivation.iterations));
  }
  machine.refuse_key_size(derivation.key_bits);
  note = options.decrypts ? "" : note_for(derivation);
  return cipher_from_password(options, derivation, !options.decrypts);
}

}  // namespace

Exit crypt_image(const Options& options) {
  check_image_options(options);
  const CryptMachine machine("image", options);
  const std::string name = input_name(*options.in);
  const Image before =
      about(name, [&] { return decode_image(read_whole(*open_input(*options.in, false))); });
  const char* format = about(*options.out, [&] { return output_format(options, before); });
  Output output("--out", *options.out);
  const auto page =
      options.report ? std::make_unique<Output>("--report", *options.report) : nullptr;
  refuse_json_beside(options, {&output, page.get()});
  if (output.is_a_terminal()) {
    throw Failure(Exit::kBadInput, "an image is not written to a terminal; give --out a file");
  }
  // An image that was encrypted with a key still decrypts after another program drops its note.
  if (options.decrypts && output.replaces() &&
      (is_same_file(input_path(*options.in), *options.out) ||
       may_be_encrypted_image(*options.out))) {
    output.back_up_original(kReasonForBackup);
  }

  Image after = before;
  fastaes::Job job =
      about(name, [&] { return cipher_for_image(options, machine, before, after.note); });
  if (!before.metadata.empty()) {
    print_message(fmt::format("warning: the output leaves out this metadata of {}: {}", name,
                              fmt::join(before.metadata, ", ")));
  }
  job.write = fastaes::writer_to(after.pixels.data());
  const auto report = machine.crypt(job, *input_in_memory(before.pixels));
  if (!report) return Exit::kRunFailed;
  const auto encode = [&] { return encode_image(format, after); };
  if (report->is_right()) output.write(about(*options.out, encode));
  if (report->is_right() && page) {
    page->write(image_page({std::filesystem::path(name).filename(), before, after, options.decrypts,
                            job.key, *report}));
  }
  return finalise(*report, options, {&output, page.get()},
                  options.decrypts ? kWrongPasswordRemark : "");
}

}  // namespace rc1000::cli
