# The package behind find_package(tensoriter).
include(CMakePackageConfigHelpers)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/tensoriter")
write_basic_package_version_file(tensoriterConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS tensoriter tensoriter_headers EXPORT tensoriterTargets COMPONENT tensoriter)
install(DIRECTORY include/tensoriter TYPE INCLUDE COMPONENT tensoriter)
install(EXPORT tensoriterTargets NAMESPACE tensoriter:: DESTINATION "${package_dir}"
        COMPONENT tensoriter)
install(FILES cmake/tensoriterConfig.cmake
              "${CMAKE_CURRENT_BINARY_DIR}/tensoriterConfigVersion.cmake"
        DESTINATION "${package_dir}" COMPONENT tensoriter)
