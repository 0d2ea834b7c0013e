weft_tests(math weft SPIRV-Tools-static)
