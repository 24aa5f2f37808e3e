# The baselines of `./dev bench`, compiled with the same options as the design.
rc1000_verilate(bench_conventional_model TOP aes_datapath SOURCES ${RC1000_AES_SOURCES} ARGS --sc)
target_link_libraries(bench_conventional_model PUBLIC PkgConfig::SYSTEMC)

add_executable(bench_bare_loop bare_loop.cpp)
rc1000_own_code(bench_bare_loop sw)
target_link_libraries(bench_bare_loop PRIVATE design_aes_model OpenSSL::Crypto)

add_executable(bench_conventional conventional.cpp)
rc1000_own_code(bench_conventional sw)
target_link_libraries(bench_conventional PRIVATE bench_conventional_model OpenSSL::Crypto)
