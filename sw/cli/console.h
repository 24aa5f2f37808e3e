// All that the program prints: results, one-line messages and the progress bar.
#pragma once

#include <cstdio>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>

#include "base/observer.h"

namespace rc1000::cli {

// The first field of every JSON document. Within one schema, fields are only added.
inline constexpr int kJsonSchema = 1;

// Both throw Error if the text cannot be written.
void print_result(std::string_view text, std::FILE* stream = stdout);
void print_json(const nlohmann::ordered_json& document);

// Prints "rc1000: text" on standard error, as one line even if a file name contains a newline.
void print_message(std::string_view text);

std::string capitalised(std::string word);

// Prints what the libraries report. Progress is a bar on standard error, if that is a terminal.
Observer& console();

}  // namespace rc1000::cli
