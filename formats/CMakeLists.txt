add_library(stonezero_formats STATIC safetensors.cpp stored_file.cpp)
target_link_libraries(stonezero_formats PUBLIC stonezero_env PRIVATE nlohmann_json::nlohmann_json)
target_compile_options(stonezero_formats PRIVATE ${cold})
stonezero_unity(stonezero_formats)
