weft_tests(base weft_base)

set(check "${PROJECT_SOURCE_DIR}/cmake/check_portable.cmake")
add_test(NAME posix_stays_in_base COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
         -DFOLDERS=include,src,cli -DEXCEPT=^src/base/ -P "${check}")
add_test(NAME posix_is_noticed COMMAND "${CMAKE_COMMAND}" "-DROOT=${PROJECT_SOURCE_DIR}"
         -DFOLDERS=src/base -P "${check}")
set_tests_properties(posix_is_noticed PROPERTIES
                     PASS_REGULAR_EXPRESSION "posix/library.cpp is not portable.*dlopen")
