weft_tests(compiler weft)
