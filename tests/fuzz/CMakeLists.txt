# The parsers under libFuzzer: `./dev fuzz`. The ordinary tests replay the corpus.
foreach(target rc1000_base rc1000_sw_cli rc1000_sw_explore rc1000_sw_fastaes rc1000_sw_image
    rc1000_models_gpu_ptx rc1000_models_gpu_simt rc1000_models_gpu_fermi
    rc1000_platform_settings rc1000_traces_store
    rc1000_traces_analysis rc1000_traces_export rc1000_traces_report)
  target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
endforeach()
rc1000_headers(tests)
add_executable(fuzz_parsers fuzzer.cpp parsers.cpp)
rc1000_own_code(fuzz_parsers tests)
target_link_options(fuzz_parsers PRIVATE -fsanitize=fuzzer)
target_link_libraries(fuzz_parsers PRIVATE rc1000_sw_cli rc1000_simulator SQLite::SQLite3)
target_compile_definitions(fuzz_parsers PRIVATE "RC1000_SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
