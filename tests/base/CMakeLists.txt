weft_tests(base weft_base)
