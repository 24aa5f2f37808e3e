// GTKWave's save file for a waveform: its signals in groups, with their states named.
#pragma once

#include <filesystem>
#include <optional>
#include <span>

#include "traces/wave/wave_file.h"

namespace rc1000::traces {

// For run.fst this is run.gtkw, or run.2.gtkw if the user has edited that (side_file.h). The names
// of states go in the folder run.states, because GTKWave reads each list from a file of its own.
std::filesystem::path layout_path(const std::filesystem::path& waveform);

// Throws Error if the save file or the folder of state names could not be written.
void check_layout(const std::filesystem::path& waveform);

struct View {
  Window shown;
  std::string_view trigger;
  std::optional<Picoseconds> marker;  // when the trigger fired; the view opens there
  std::vector<bool> changes;          // for each net, whether its value ever changes
};

// Throws Error.
void write_layout(const std::filesystem::path& waveform, std::span<const Declaration> declarations,
                  const View& view);

}  // namespace rc1000::traces
