# Recording: what the models and the platform use.
add_library(rc1000_traces STATIC
  diagnostics.cpp
  files.cpp
  new_file.cpp
  paths.cpp
  quoting.cpp
  record.cpp
  recorder.cpp
  rules.cpp
  secrets.cpp
  setting.cpp
  side_file.cpp
  store/database.cpp
  store/trace_writer.cpp
  units.cpp
  wave/change_queue.cpp
  wave/fst_file.cpp
  wave/gtkwave_layout.cpp
  wave/vcd_file.cpp
  wave/wave_file.cpp
  wave/waveform.cpp)
rc1000_own_code(rc1000_traces traces)
rc1000_compile_in_units(rc1000_traces 20)
target_link_libraries(rc1000_traces
  PUBLIC fmt::fmt
  PRIVATE PkgConfig::LZ4 ZLIB::ZLIB SQLite::SQLite3 nlohmann_json::nlohmann_json)
rc1000_embed(rc1000_traces store/schema.sql)

# Reading: what `rc1000 trace` uses.
add_library(rc1000_trace_readers STATIC
  analysis/diff.cpp
  analysis/follow.cpp
  analysis/nodes.cpp
  analysis/rerun.cpp
  analysis/retries.cpp
  analysis/summary.cpp
  analysis/work.cpp
  export/csv.cpp
  export/json.cpp
  export/perfetto.cpp
  report/report.cpp
  store/trace.cpp)
rc1000_own_code(rc1000_trace_readers traces)
rc1000_compile_in_units(rc1000_trace_readers 16)
target_link_libraries(rc1000_trace_readers PUBLIC rc1000_traces nlohmann_json::nlohmann_json)

# The report's page, with its style sheet and every script in it.
file(GLOB scripts CONFIGURE_DEPENDS report/*.js)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.css ${scripts})
set(code "")
foreach(script IN LISTS scripts)
  file(READ "${script}" text)
  string(APPEND code "${text}")
endforeach()
file(READ report/page.css style)
rc1000_read_as_literal("${CMAKE_CURRENT_SOURCE_DIR}/report/page.html" page)
string(REPLACE "/*STYLE*/" "${style}" page "${page}")
string(REPLACE "/*SCRIPTS*/" "${code}" page "${page}")
file(CONFIGURE OUTPUT report/page.html.inc CONTENT "@page@" @ONLY)
target_include_directories(rc1000_trace_readers PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/report")
target_compile_options(rc1000_trace_readers PRIVATE -Wno-overlength-strings)
