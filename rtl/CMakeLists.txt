# The shipped designs.

set(sources
  common/ctr_mode.sv
  aes/aes_sbox.sv
  aes/aes_sub_word.sv
  aes/aes_sub_bytes.sv
  aes/aes_shift_rows.sv
  aes/aes_mix_columns.sv
  aes/aes_key_schedule.sv
  aes/aes_core.sv
  aes/aes_datapath.sv)
list(TRANSFORM sources PREPEND "${CMAKE_CURRENT_SOURCE_DIR}/")
set(RC1000_AES_SOURCES ${sources} PARENT_SCOPE)

# A design that is installed, and can be chosen by name.
add_custom_target(rc1000_designs)
function(rc1000_ship_design name)
  set(folder "${CMAKE_INSTALL_LIBDIR}/rc1000/designs")
  rc1000_add_design(${name} DIRECTORY "${PROJECT_BINARY_DIR}/${folder}" ${ARGN})
  rc1000_own_code(design_${name} models)
  install(TARGETS design_${name} LIBRARY DESTINATION "${folder}")
  add_dependencies(rc1000_designs design_${name})
endfunction()

rc1000_ship_design(aes
  TOP aes_datapath
  SOURCES ${sources}
  DESCRIPTION "The paper's four AES-CTR cores, three cycles a round"
  CIPHER AES
  KEY_BITS 128 192 256
  RATED_CLOCK_HZ 71800000) # the paper's longest path, 13.92 ns
