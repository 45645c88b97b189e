furrow_library(builtin)

# Embeds models/NAME/VERSION.furrow, so that the one program needs no files beside it.
file(GLOB models CONFIGURE_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/models/*/*.furrow")
set(EMBEDDED "")
set(ENTRIES "")
foreach(model IN LISTS models)
  string(REGEX MATCH "([^/]+)/([0-9]+)\\.furrow$" ignored "${model}")
  string(MAKE_C_IDENTIFIER "furrow_builtin_${CMAKE_MATCH_1}_${CMAKE_MATCH_2}" symbol)
  # ccache does not look into .incbin, so the hash makes the source change with the model.
  file(SHA256 "${model}" hash)
  string(APPEND EMBEDDED "EMBED(${symbol}, \"${model}\", \"${hash}\");\n")
  string(APPEND ENTRIES
         "      {\"${CMAKE_MATCH_1}\", ${CMAKE_MATCH_2}, {${symbol}, ${symbol}_end}},\n")
endforeach()
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${models})
configure_file(builtin.cc.in "${PROJECT_BINARY_DIR}/generated/builtin.cc" @ONLY)
target_sources(furrow_builtin PRIVATE "${PROJECT_BINARY_DIR}/generated/builtin.cc")
