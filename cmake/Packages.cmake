# `cpack` makes a tarball and a .deb, named for the back end.

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME gpumc-${PROJECT_VERSION}-${GPU_BACKEND}-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "gpumc maintainers")
set(CPACK_PACKAGE_DESCRIPTION "The gpumc command, libraries and headers, built for the ${GPU_BACKEND} back end.")
set(CPACK_STRIP_FILES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_DEBIAN_PACKAGE_SECTION math)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "gcc, libc6-dev") # they compile users' payoffs for the CPU
include(CPack)
