// GTKWave's save file for a waveform: its signals in groups, with their states named.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "traces/wave/wave_file.h"

namespace rc1000::traces {

// For run.fst this is run.gtkw. The names of states go in the folder run.states, because GTKWave
// reads each list from a file of its own.
std::filesystem::path layout_path(const std::filesystem::path& waveform);

// The view is centred on `marker`, if there is one. Throws Error.
void write_layout(const std::filesystem::path& waveform, std::span<const Declaration> declarations,
                  const Window& shown, std::optional<Picoseconds> marker);

}  // namespace rc1000::traces
