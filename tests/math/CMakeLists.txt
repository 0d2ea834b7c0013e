weft_tests(math weft)
