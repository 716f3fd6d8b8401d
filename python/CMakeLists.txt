# The importable package is assembled in python/stonezero under the build folder.
set(package "${CMAKE_CURRENT_BINARY_DIR}/stonezero")
pybind11_add_module(_core NO_EXTRAS bindings.cpp)
target_link_libraries(_core PRIVATE stonezero_env)
set_target_properties(_core PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${package}")
foreach(file __init__.py _core.pyi py.typed)
  configure_file(stonezero/${file} "${package}/${file}" COPYONLY)
endforeach()
