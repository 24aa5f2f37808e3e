add_library(rc1000_traces STATIC diagnostics.cpp)
rc1000_own_code(rc1000_traces traces)
target_link_libraries(rc1000_traces PUBLIC fmt::fmt)
