weft_tests(interpreter weft)
