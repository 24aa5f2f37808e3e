# Plain C over include/ alone. The program that uses them supplies the host API.
rc1000_headers(drivers/common)
rc1000_headers(drivers/linux)
rc1000_library(drivers/rc1000 USES drivers/common)
rc1000_library(drivers/gpu USES drivers/common)
rc1000_library(drivers/board USES drivers/rc1000)
set_target_properties(rc1000_drivers_rc1000 rc1000_drivers_gpu rc1000_drivers_board PROPERTIES
  UNITY_BUILD OFF)

# The board library is part of librc1000.
target_link_libraries(rc1000_shared PRIVATE "$<LINK_LIBRARY:WHOLE_ARCHIVE,rc1000_drivers_board>")
rc1000_offer(rc1000_shared)

# libpp1000: the board's original host calls.
rc1000_headers(drivers/pp1000 USES drivers/rc1000)
add_library(rc1000_pp1000 SHARED
  rc1000/card.c rc1000/dma.c pp1000/frame.c pp1000/open_card.c pp1000/ports.c pp1000/transfers.c)
add_library(rc1000::pp1000 ALIAS rc1000_pp1000)
rc1000_own_code(rc1000_pp1000 drivers/pp1000)
target_compile_options(rc1000_pp1000 PRIVATE "SHELL:-include drivers/pp1000/frame.h")
target_link_libraries(rc1000_pp1000 PRIVATE rc1000::rc1000 Threads::Threads)
rc1000_offer(rc1000_pp1000)
set_target_properties(rc1000_pp1000 PROPERTIES
  OUTPUT_NAME pp1000 SOVERSION 1 INSTALL_RPATH $ORIGIN)
install(TARGETS rc1000_pp1000)
