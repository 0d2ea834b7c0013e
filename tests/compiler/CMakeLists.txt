weft_tests(compiler weft SPIRV-Tools-static)
