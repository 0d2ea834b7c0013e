weft_embed(weft_command weft::conformance::case_files "${CMAKE_CURRENT_LIST_DIR}/cases/*.wgsl"
           "${CMAKE_CURRENT_LIST_DIR}/cases/*.zsl")
