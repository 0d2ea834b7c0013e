weft_tests(graphics weft)

# The validation layer allocates, so these are skipped under it.
add_test(NAME graphics_steady COMMAND graphics_tests --gtest_filter=*SteadyFrames*)
weft_test_settings(graphics_steady WEFT_VULKAN_VALIDATE=0)
