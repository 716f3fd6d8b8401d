include(CMakePackageConfigHelpers)

add_library(stonezero_c SHARED board.cpp bot.cpp findings.cpp game.cpp guard.cpp ${linked_game})
target_link_libraries(stonezero_c PRIVATE stonezero_agent)
target_include_directories(stonezero_c INTERFACE
  "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}>" "$<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>")
set_target_properties(stonezero_c PROPERTIES
  OUTPUT_NAME stonezero EXPORT_NAME stonezero PUBLIC_HEADER stonezero.h SOVERSION 1)
add_library(stonezero::stonezero ALIAS stonezero_c)
if(MINGW) # one DLL that needs no other, under the name that P/Invoke looks for
  target_link_options(stonezero_c PRIVATE -static)
  set_target_properties(stonezero_c PROPERTIES PREFIX "")
elseif(IOS) # an app may embed a dynamic library only as a framework
  set_target_properties(stonezero_c PROPERTIES FRAMEWORK ON
    MACOSX_FRAMEWORK_IDENTIFIER org.stonezero.stonezero
    XCODE_ATTRIBUTE_PRODUCT_BUNDLE_IDENTIFIER org.stonezero.stonezero
    MACOSX_FRAMEWORK_BUNDLE_VERSION ${PROJECT_VERSION}
    MACOSX_FRAMEWORK_SHORT_VERSION_STRING ${PROJECT_VERSION})
elseif(NOT APPLE) # hidden visibility alone would still export the standard library's templates
  file(CONFIGURE OUTPUT exports.map CONTENT "{ global: stonezero_*; local: *; };\n")
  target_link_options(stonezero_c PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/exports.map")
endif()
if(ANDROID) # Google Play requires pages of 16 KB, and older NDKs align to 4
  target_link_options(stonezero_c PRIVATE LINKER:-z,max-page-size=16384)
endif()

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/stonezero")
set(models share/stonezero/models)
install(TARGETS stonezero_c EXPORT stonezero FRAMEWORK DESTINATION "${CMAKE_INSTALL_LIBDIR}")
install(EXPORT stonezero FILE stonezero-targets.cmake NAMESPACE stonezero:: DESTINATION "${package}")
configure_package_config_file(stonezero-config.cmake.in stonezero-config.cmake
  INSTALL_DESTINATION "${package}" PATH_VARS models)
write_basic_package_version_file(stonezero-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  "${CMAKE_CURRENT_BINARY_DIR}/stonezero-config.cmake"
  "${CMAKE_CURRENT_BINARY_DIR}/stonezero-config-version.cmake" DESTINATION "${package}")

install(DIRECTORY ../../models DESTINATION share/stonezero)
if(STONEZERO_LIBRARY_ONLY)
  return()
endif()

# The command looks for its files in ../share/stonezero.
install(TARGETS stonezero DESTINATION bin)
install(FILES ../../python/run_command.py DESTINATION bin)
install(DIRECTORY ../../configs DESTINATION share/stonezero)
install(DIRECTORY ../../examples/games DESTINATION share/stonezero/examples)
install(DIRECTORY ../../env/include/stonezero DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
if(STONEZERO_TORCH)
  set_target_properties(stonezero-train PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS stonezero-train DESTINATION bin)
endif()
