# stonezero_unity(TARGET...) compiles each folder of a target as one file. Most of a small file's time
# goes on the headers and templates that it shares with its neighbours. A folder's private names must
# therefore differ. A source with options of its own is still compiled alone.
function(stonezero_unity)
  if(STONEZERO_LIBRARY_ONLY) # a linked game displaces some of its objects
    return()
  endif()
  foreach(target IN LISTS ARGN)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME folder)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP "in_${folder}")
    endforeach()
  endforeach()
endfunction()
