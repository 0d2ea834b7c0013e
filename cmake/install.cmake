# What `cmake --install` and CPack deliver. No installed file holds an absolute path, so the prefix
# can be moved.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(FILES LICENSE README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)
if(TARGET weft_program)
  set_target_properties(weft_program PROPERTIES EXPORT_NAME command)
  install(TARGETS weft_program EXPORT weft)
endif()

if(TARGET weft_shared)
  install(TARGETS weft_shared EXPORT weft INCLUDES DESTINATION "${CMAKE_INSTALL_INCLUDEDIR}")
  if(TARGET weft_spirv_module)
    install(TARGETS weft_spirv_module DESTINATION "${CMAKE_INSTALL_LIBDIR}/${WEFT_MODULE_FOLDER}")
  endif()
  # weft::mpi is tied to one MPI, so it is built with the program that uses it.
  install(DIRECTORY include/weft TYPE INCLUDE PATTERN mpi.hpp EXCLUDE)

  set(folder "${CMAKE_INSTALL_LIBDIR}/cmake/weft")
  install(EXPORT weft NAMESPACE weft:: FILE weft-targets.cmake DESTINATION "${folder}")
  write_basic_package_version_file(weft-config-version.cmake COMPATIBILITY SameMinorVersion)
  install(FILES cmake/weft-config.cmake cmake/shaders.cmake
                "${PROJECT_BINARY_DIR}/weft-config-version.cmake" DESTINATION "${folder}")

  file(RELATIVE_PATH includes_from_libraries "${CMAKE_INSTALL_FULL_LIBDIR}"
       "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
  configure_file(cmake/weft.pc.in weft.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/weft.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endif()

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ)
  find_program(WEFT_DPKG_SHLIBDEPS dpkg-shlibdeps)
  if(WEFT_DPKG_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
  endif()
  set(CPACK_STRIP_FILES ON)
  set(CPACK_PACKAGE_CONTACT "Weft maintainers")
  set(CPACK_PACKAGE_DESCRIPTION "The weft command, and the library and headers for C++ and C.")
  set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
  string(TOLOWER "weft-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
         CPACK_PACKAGE_FILE_NAME)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  # These are opened at run time, where dpkg does not see them.
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libllvm19, libvulkan1")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libhwy1, libopenblas0, ocl-icd-libopencl1")
  include(CPack)
endif()
