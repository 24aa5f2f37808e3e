# The shipped designs. Each names its top module. Verilator finds the other modules by file name.

# Adds a design that is installed, and that users can select by name.
add_custom_target(rc1000_designs)
function(rc1000_ship_design name)
  set(folder "${CMAKE_INSTALL_LIBDIR}/rc1000/designs")
  set(_rc1000_target_prefix rc1000_) # so that a project which fetches this one may use any name
  rc1000_add_design(${name} DIRECTORY "${PROJECT_BINARY_DIR}/${folder}" ${ARGN})
  rc1000_own_code(rc1000_design_${name})
  if(RC1000_SANITIZE AND NOT name STREQUAL "aes")
    # Instrumenting the generated code of the other designs would take half an hour. The project's
    # own code in them is still instrumented.
    target_compile_options(rc1000_design_${name}_models PRIVATE -fno-sanitize=all)
    set_target_properties(rc1000_design_${name} rc1000_design_${name}_models PROPERTIES
      INTERPROCEDURAL_OPTIMIZATION OFF)
  endif()
  install(TARGETS rc1000_design_${name} LIBRARY DESTINATION "${folder}")
  add_dependencies(rc1000_designs rc1000_design_${name})
  set_property(TARGET rc1000_designs APPEND PROPERTY RC1000_NAMES ${name})
endfunction()

rc1000_ship_design(aes
  TOP aes_datapath
  DESCRIPTION "The paper's four AES-CTR cores, three cycles a round"
  CIPHER AES
  KEY_BITS 128 192 256
  RATED_CLOCK_HZ 71800000) # the paper's longest path, 13.92 ns
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_BUILD_TYPE MATCHES "^(Rel.*|None|)$" AND
    NOT RC1000_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
  block()
    include(ProfileGuided.cmake)
  endblock()
endif()

# The design points of Zambreno, Honbo and Choudhary, rated at their clocks on a Virtex-II.
function(rc1000_ship_point replication unrolling pipelining sboxes rating description)
  string(COMPARE EQUAL ${sboxes} b block_ram)
  rc1000_ship_design(aes-rf${replication}-uf${unrolling}-pp${pipelining}${sboxes}
    TOP aes_family CIPHER AES RATED_CLOCK_HZ ${rating} DESCRIPTION "${description}"
    PARAMETERS Replication=${replication} Unrolling=${unrolling} Pipelining=${pipelining}
      BlockRam=${block_ram})
endfunction()
rc1000_ship_point(1 1 0 d 75340000 "One round, S-boxes in logic")
rc1000_ship_point(1 1 1 b 108380000 "One round, S-boxes in block RAM")
rc1000_ship_point(1 2 0 b 84630000 "Two rounds a cycle, the first one's S-boxes in block RAM")
rc1000_ship_point(1 10 1 b 75090000 "A pipeline of 10 stages, S-boxes in block RAM")
rc1000_ship_point(1 10 2 b 117210000 "A pipeline of 20 stages, S-boxes in block RAM")
rc1000_ship_point(1 10 3 d 180730000 "A pipeline of 30 stages, S-boxes in logic")
rc1000_ship_point(2 10 3 d 123890000 "Two pipelines of 30 stages, S-boxes in logic")

# The designs of Homsirikamol and Gaj, rated at their clocks on a Virtex-7.
set(like_hls "hand-written with the control that HLS generates")
rc1000_ship_design(aes-iterative
  TOP aes_family PARAMETERS OutputRegister=1
  CIPHER AES RATED_CLOCK_HZ 336000000 DESCRIPTION "One round per cycle")
rc1000_ship_design(aes-unrolled2
  TOP aes_family PARAMETERS Unrolling=2 OutputRegister=1
  CIPHER AES RATED_CLOCK_HZ 215000000 DESCRIPTION "Two rounds a cycle")
rc1000_ship_design(aes-iterative-hls
  TOP ap_datapath DEFINES RC1000_AP_CORE=aes_ap_core
  CIPHER AES RATED_CLOCK_HZ 352000000 DESCRIPTION "One round per cycle, ${like_hls}")
rc1000_ship_design(aes-unrolled2-hls
  TOP ap_datapath DEFINES "RC1000_AP_CORE=aes_ap_core#(2)"
  CIPHER AES RATED_CLOCK_HZ 206000000 DESCRIPTION "Two rounds a cycle, ${like_hls}")
rc1000_ship_design(aes-ctr-module
  TOP ctr_board
  RATED_CLOCK_HZ 334000000 DESCRIPTION "AES-CTR with public and secret ports, around aes-iterative")
rc1000_ship_design(aes-ctr-module-hls
  TOP ctr_board PARAMETERS Hls=1
  RATED_CLOCK_HZ 212000000 DESCRIPTION "The same module around aes-iterative-hls")

# No clock is known for these, so they have the default rating.
rc1000_ship_design(aes-polyphony
  TOP ap_datapath DEFINES RC1000_AP_CORE=polyphony_core
  CIPHER AES DESCRIPTION "Compiled by Polyphony from restructured Python")
rc1000_ship_design(aes-polyphony-naive
  TOP ap_datapath DEFINES "RC1000_AP_CORE=polyphony_core#(1)"
  CIPHER AES DESCRIPTION "Compiled by Polyphony from loops over bytes")

# The AES finalists of Dandalis, Prasanna and Rolim.
foreach(title MARS RC6 Rijndael Serpent Twofish)
  string(TOLOWER ${title} name)
  string(REPLACE rijndael aes cipher ${name})
  rc1000_ship_design(${name} TOP finalist_datapath CIPHER ${cipher}
    DESCRIPTION "The finalist ${title}, one round per cycle")
endforeach()
