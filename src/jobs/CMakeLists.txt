weft_layer(jobs ON device)
find_package(nlohmann_json REQUIRED)
target_link_libraries(weft_jobs PRIVATE nlohmann_json::nlohmann_json)
