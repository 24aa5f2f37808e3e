#include "sw/cli/design/design_request.h"

#include <fmt/format.h>
#include <rc1000/card.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "base/files.h"
#include "base/text.h"
#include "sw/cli/failure.h"
#include "sw/cli/key_text.h"
#include "sw/cli/option_values.h"

namespace rc1000::cli {
namespace {

namespace fs = std::filesystem;

bool is_word_character(unsigned char character) {
  return std::isalnum(character) != 0 || character == '_';
}

bool is_identifier(std::string_view text) {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
         std::ranges::all_of(text, is_word_character);
}

// As one argument of a CMake command, whatever it holds.
std::string bracketed(std::string_view text) {
  std::string fence;
  while (fmt::format("{}]", text).find("]" + fence + "]") != std::string::npos) fence += '=';
  return fmt::format("[{0}[{1}]{0}]", fence, text);
}

class Call {
 public:
  explicit Call(DesignRequest& request) : request_(request) {}

  void add(std::string_view keyword, std::string_view value) {
    request_.call += fmt::format("\n  {} {}", keyword, bracketed(value));
  }

  // The space, which is stripped there, keeps a text such as TOP from being taken for a keyword.
  void add_text(std::string_view keyword, const std::string& text) { add(keyword, text + " "); }

  void add_source(const fs::path& source, const std::string& out) {
    std::error_code ignored;
    if (access(source.c_str(), R_OK) != 0) {
      throw Failure(Exit::kBadInput, "the source {} cannot be read: {}", source.string(),
                    std::strerror(errno));
    }
    if (!fs::is_regular_file(source, ignored)) {
      throw Failure(Exit::kBadInput, "the source {} is not a regular file", source.string());
    }
    if (is_same_file(source, out)) {
      throw Failure(Exit::kBadInput, "--out names the source {}", source.string());
    }
    refuse_awkward("the name of the source", source.filename());
    add("SOURCES", link_to(source.parent_path()) + "/" + source.filename().string());
  }

  void add_include_folder(const fs::path& folder) {
    if (std::error_code ignored; !fs::is_directory(folder, ignored)) {
      throw Failure(Exit::kBadInput, "--include {} is not a folder", folder.string());
    }
    add("INCLUDE_DIRECTORIES", link_to(folder));
  }

  // NAME=VALUE, with or without spaces round the sign.
  void add_assignment(const char* keyword, const char* option, const std::string& typed,
                      bool needs_value) {
    const std::size_t sign = typed.find('=');
    const std::string_view name = trimmed(std::string_view(typed).substr(0, sign));
    const std::string_view value =
        sign != std::string::npos ? trimmed(std::string_view(typed).substr(sign + 1)) : "";
    if (!is_identifier(name) || (needs_value && value.empty())) {
      throw Failure(Exit::kBadInput, "{} \"{}\" is not NAME=VALUE", option, typed);
    }
    refuse_awkward(option, std::string(value));
    add(keyword, fmt::format("{}={}", name, sign != std::string::npos ? value : "1"));
  }

  // Where a memory's file is looked for first.
  void add_working_directory() {
    request_.call.insert(0, fmt::format("set(_rc1000_working_directory {})\n", link_to("")));
  }

 private:
  // What a list in CMake cannot carry.
  static void refuse_awkward(const char* what, const std::string& text) {
    const std::size_t place = text.find_first_of(";[]\\\r\n");
    if (place == std::string::npos) return;
    throw Failure(Exit::kBadInput, "{} \"{}\" holds a {}, which the build tools cannot take", what,
                  text, text[place]);
  }

  std::string link_to(const fs::path& folder) {
    auto& folders = request_.folders;
    if (std::ranges::find(folders, folder) == folders.end()) folders.push_back(folder);
    return folder_link(std::ranges::find(folders, folder) - folders.begin());
  }

  DesignRequest& request_;
};

std::string name_for(const Options& options) {
  const auto fits = [](unsigned char c) { return is_word_character(c) || c == '-'; };
  const auto is_name = [&](const std::string& name) {
    return !name.empty() && name.size() <= 64 && std::ranges::all_of(name, fits);
  };
  if (options.name && !is_name(*options.name)) {
    throw Failure(Exit::kBadInput, "--name \"{}\" must be 1 to 64 letters, digits, - and _",
                  *options.name);
  }
  const std::string stem = fs::path(options.out.value_or("")).stem();
  return options.name.value_or(is_name(stem) ? stem : options.top.value_or(""));
}

void add_cipher(Call& call, const Options& options) {
  std::vector<std::string> ciphers(fastaes::kCiphers.size());
  std::ranges::transform(fastaes::kCiphers, ciphers.begin(), &fastaes::Cipher::name);
  std::string cipher = lowered(trimmed(options.cipher.value_or("none")));
  if (cipher == "rijndael") cipher = "aes";
  choice_among("cipher", cipher, ciphers);
  if (cipher == "none" && options.top == "finalist_datapath") {
    throw Failure(Exit::kBadInput, "finalist_datapath needs a cipher, as in --cipher serpent");
  }
  if (cipher != "none" && cipher != "aes" && options.top == "aes_family") {
    throw Failure(Exit::kBadInput, "aes_family is AES; for {}, give --top finalist_datapath",
                  cipher);
  }
  if (options.cipher) call.add("CIPHER", cipher);
  if (!options.key_bits) return;
  for (const std::string& bits : comma_items("--key-bits", *options.key_bits)) {
    if (!is_key_size(bits)) {
      throw Failure(Exit::kBadInput, "--key-bits is a comma list of 128, 192 and 256, not \"{}\"",
                    *options.key_bits);
    }
    if (bits != "128" && (options.top == "aes_family" || options.top == "ap_datapath")) {
      throw Failure(Exit::kBadInput, "{} takes only 128-bit keys", options.top.value_or(""));
    }
    call.add("KEY_BITS", bits);
  }
}

std::uint64_t read_rating(const std::string& typed) {
  const std::uint64_t rate = read_quantity("--rated-clock", typed, platform::Dimension::kFrequency);
  if (rate >= RC1000_CARD_MIN_CLOCK_HZ) return rate;
  throw Failure(Exit::kBadInput,
                "--rated-clock \"{}\" is below the clock chip's least rate, 400kHz", typed);
}

}  // namespace

std::string folder_link(std::size_t number) {
  return fmt::format("sources{}", number);
}

DesignRequest read_design_request(const Options& options) {
  if (options.sources.empty() && options.top != "aes_family" &&
      options.top != "finalist_datapath") {
    throw Failure(Exit::kBadInput,
                  "name at least one source file, or give --top aes_family or finalist_datapath");
  }
  if (!options.top) throw Failure(Exit::kBadInput, "--top must name the top module");
  if (!options.out || options.out == "-") {
    throw Failure(Exit::kBadInput, "--out must name the design file to make");
  }
  if (!is_identifier(*options.top)) {
    throw Failure(Exit::kBadInput, "--top \"{}\" is not the name of a module", *options.top);
  }

  DesignRequest request{name_for(options), {}, {}};
  request.call = "rc1000_add_design(" + request.name;
  Call call(request);
  call.add_text("TOP", *options.top);
  for (const std::string& source : options.sources) call.add_source(source, *options.out);
  for (const std::string& folder : options.includes) call.add_include_folder(folder);
  for (const std::string& define : options.defines) {
    call.add_assignment("DEFINES", "--define", define, false);
  }
  for (const std::string& parameter : options.parameters) {
    call.add_assignment("PARAMETERS", "--parameter", parameter, true);
  }
  call.add_working_directory();
  if (options.uses_shipped_rtl) request.call += "\n  SHIPPED_RTL";
  add_cipher(call, options);
  if (options.rated_clock) {
    call.add("RATED_CLOCK_HZ", std::to_string(read_rating(*options.rated_clock)));
  }
  if (!options.description.value_or("").empty()) call.add_text("DESCRIPTION", *options.description);
  request.call += ")\n";
  return request;
}

}  // namespace rc1000::cli
