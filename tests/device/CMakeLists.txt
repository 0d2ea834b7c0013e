weft_tests(device weft)
