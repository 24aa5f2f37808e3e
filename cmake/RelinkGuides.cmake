# Runs at installation. The guides link to the checkout's folders; this points each link to where
# that file is installed, or keeps only its text if the file is not. It takes the PAGES in GUIDES,
# and the folders DATA and INCLUDE.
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
