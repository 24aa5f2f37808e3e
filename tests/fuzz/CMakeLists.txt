# The parsers under libFuzzer: `./dev fuzz`. The ordinary tests replay the corpus.
foreach(target rc1000_cli rc1000_platform rc1000_traces rc1000_trace_readers)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
add_executable(fuzz_parsers fuzzer.cpp parsers.cpp)
rc1000_own_code(fuzz_parsers tests)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_parsers PRIVATE rc1000_cli rc1000_platform SQLite::SQLite3)
target_compile_definitions(fuzz_parsers PRIVATE "RC1000_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
