# Runs at installation. Rewrites each link from the manual into the source tree, so that it points to
# the installed file. A link to a file that is not installed becomes plain text. The inputs are the
# list PAGES, and the installation folders GUIDES, DATA and INCLUDE.
get_filename_component(prefix "${CMAKE_INSTALL_PREFIX}/" ABSOLUTE) # it is empty for /
cmake_path(ABSOLUTE_PATH GUIDES BASE_DIRECTORY "${prefix}")
foreach(folder DATA INCLUDE)
  cmake_path(ABSOLUTE_PATH ${folder} BASE_DIRECTORY "${prefix}")
  cmake_path(RELATIVE_PATH ${folder} BASE_DIRECTORY "${GUIDES}")
endforeach()

foreach(name IN LISTS PAGES)
  set(page "$ENV{DESTDIR}${GUIDES}/${name}")
  file(READ "${page}" text)
  string(REPLACE "](../sw/papers/data" "](${DATA}/papers" text "${text}")
  string(REGEX REPLACE "\\[([^]]*)\\]\\(\\.\\./(drivers|sw/guest/[^)]*)\\)" "\\1" text "${text}")
  string(REGEX REPLACE "\\]\\(\\.\\./(include|sw/fastaes|drivers/pp1000)/" "](${INCLUDE}/" text "${text}")
  string(REGEX REPLACE "\\]\\(\\.\\./(sw/|drivers/|platform/)?(examples|papers|linux|presets|rtl)"
    "](${DATA}/\\2" text "${text}")
  file(WRITE "${page}" "${text}")
endforeach()
