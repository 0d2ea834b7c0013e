weft_layer(c_api ON array)
set_source_files_properties(boundary.cpp PROPERTIES
                            COMPILE_DEFINITIONS WEFT_VERSION="${PROJECT_VERSION}")
