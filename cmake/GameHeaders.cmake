# Run by the build with ROOT and OUTPUT. Writes <stonezero/game.h> and its parts into a C++ file, so
# that every program can compile a game file wherever it is installed.
cmake_minimum_required(VERSION 3.22...3.31)

file(GLOB headers RELATIVE "${ROOT}/env/include/stonezero" "${ROOT}/env/include/stonezero/[a-z]*.h")
set(rows "")
foreach(name IN LISTS headers)
  file(READ "${ROOT}/env/include/stonezero/${name}" text)
  string(APPEND rows "    HeaderFile{\"${name}\", R\"header(${text})header\"},\n")
endforeach()

file(GLOB sources "${ROOT}/env/derived/[a-z]*" "${ROOT}/env/rules/[a-z]*")
set(hashes "${VERSION}${rows}")
foreach(file IN LISTS sources)
  file(SHA256 "${file}" hash)
  string(APPEND hashes "${hash}")
endforeach()
string(SHA256 hash "${hashes}")

file(WRITE "${OUTPUT}" "#include <array>

#include \"env/files/cache.h\"

namespace stonezero {
constexpr std::array kHeaders = {
${rows}};
std::span<const HeaderFile> game_headers() { return kHeaders; }
std::string_view env_sources_hash() { return \"${hash}\"; }
}
")
