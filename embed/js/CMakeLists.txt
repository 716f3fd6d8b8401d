# native.js and native.wasm, which `export --format web` builds and copies.
add_library(stonezero_js OBJECT bindings.cpp)
target_link_libraries(stonezero_js PUBLIC stonezero_agent)
target_compile_options(stonezero_js PRIVATE -Oz)

add_executable(native ${linked_game})
target_link_libraries(native PRIVATE stonezero_js)
target_link_options(native PRIVATE -Os -lembind --no-entry -sEXPORT_ES6 -sMODULARIZE
  -sENVIRONMENT=web,worker,node -sDYNAMIC_EXECUTION=0 -sFILESYSTEM=0
  -sALLOW_MEMORY_GROWTH -sMEMORY_GROWTH_GEOMETRIC_STEP=0.02 -sINITIAL_HEAP=2MB -sSTACK_SIZE=2MB)
