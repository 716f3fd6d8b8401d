pybind11_add_module(_core NO_EXTRAS
  bindings/batch_env.cpp bindings/bots.cpp bindings/function_bot.cpp
  bindings/function_evaluator.cpp bindings/game.cpp bindings/matches.cpp bindings/model.cpp
  bindings/module.cpp bindings/search.cpp bindings/shards.cpp bindings/solver.cpp
  bindings/versus.cpp bindings/view.cpp)
target_link_libraries(_core PRIVATE stonezero_agent stonezero_selfplay)
# The loops are in the libraries, and pybind11 is slow to optimize.
target_compile_options(_core PRIVATE -O2)
set_source_files_properties(bindings/batch_env.cpp PROPERTIES COMPILE_OPTIONS -O3)
stonezero_unity(_core)

include(Fingerprint)
stonezero_fingerprint("${CMAKE_CURRENT_BINARY_DIR}/fingerprint.cpp")
target_sources(_core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/fingerprint.cpp")

# This folder of the build mirrors a wheel, with links in place of copies.
set(package "${CMAKE_CURRENT_BINARY_DIR}/stonezero")
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
file(MAKE_DIRECTORY "${package}")
file(GLOB sources RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" _*.py stonezero/*)
list(FILTER sources EXCLUDE REGEX __pycache__)
foreach(file IN LISTS sources)
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/${file}" "${CMAKE_CURRENT_BINARY_DIR}/${file}"
    SYMBOLIC)
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS stonezero) # a new file touches it
foreach(folder bin share)
  file(CREATE_LINK "${PROJECT_BINARY_DIR}/${folder}" "${package}/${folder}" SYMBOLIC)
endforeach()

set(torch_version "${PROJECT_BINARY_DIR}/bin/torch-version.txt")
if(STONEZERO_TORCH)
  file(WRITE "${torch_version}" "${LibTorch_VERSION}\n")
else()
  file(REMOVE "${torch_version}")
endif()

# scikit-build-core adds the package's Python files itself.
if(SKBUILD)
  install(FILES _stonezero_command.py DESTINATION .)
  install(TARGETS _core DESTINATION stonezero)
  install(TARGETS stonezero DESTINATION stonezero/bin)
  install(FILES run_command.py DESTINATION stonezero/bin)
  install(DIRECTORY ../configs ../models ../web DESTINATION stonezero/share/stonezero)
  install(DIRECTORY ../examples/games DESTINATION stonezero/share/stonezero/examples)
  install(DIRECTORY ../env/include DESTINATION stonezero) # for the editor of a game file
  # A web export compiles these for WebAssembly.
  install(DIRECTORY ../cmake ../core ../env ../formats ../nn ../search ../agent ../embed
    DESTINATION stonezero/share/stonezero PATTERN __pycache__ EXCLUDE)
  install(FILES ../CMakeLists.txt DESTINATION stonezero/share/stonezero)
  if(STONEZERO_WEB_ENGINE) # from scripts/build_wheel
    install(DIRECTORY "${STONEZERO_WEB_ENGINE}/" DESTINATION stonezero/share/stonezero/web-engine)
  endif()
  if(STONEZERO_TORCH)
    install(TARGETS stonezero-train DESTINATION stonezero/bin)
    install(FILES "${torch_version}" DESTINATION stonezero/bin)
  endif()
endif()
