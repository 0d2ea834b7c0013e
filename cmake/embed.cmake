# weft_embed(TARGET NAMESPACE::FUNCTION GLOB...) builds the text files that match into TARGET,
# and defines
#   std::span<const weft::EmbeddedFile> NAMESPACE::FUNCTION();
# which the target declares in a header of its own (see src/base/embedded.hpp).
function(weft_embed target function)
  file(GLOB files CONFIGURE_DEPENDS ${ARGN})
  string(REPLACE "::" "_" stem "${function}")
  set(output "${CMAKE_CURRENT_BINARY_DIR}/${stem}.cpp")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed_files.cmake")
  list(JOIN files "|" joined)
  add_custom_command(OUTPUT "${output}" DEPENDS ${files} "${script}" VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DFILES=${joined}" "-DFUNCTION=${function}" "-DOUTPUT=${output}"
            -P "${script}"
    COMMENT "Embedding the files of ${function}")
  target_sources(${target} PRIVATE "${output}")
endfunction()
