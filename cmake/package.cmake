# What `cmake --install` installs, and the Debian package that `./dev package` makes of it.
include(GNUInstallDirs)

install(TARGETS furrow)
install(DIRECTORY clients/examples proto DESTINATION "${CMAKE_INSTALL_DATADIR}/furrow"
        PATTERN CMakeLists.txt EXCLUDE)
# Debian's slim images drop every file of this folder but `copyright`, so the credit goes there.
install(FILES cmake/copyright README.md CHANGELOG.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Furrow maintainers" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "gRPC service that answers questions about field work")
set(CPACK_PACKAGE_DESCRIPTION
    "Furrow predicts traction, fuel use, soil temperature and soil properties,
each with a 90% interval. It has built-in models, and trains new ones on a
farm's own data and its machines' logs.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
# Depends is read from the program's own symbols, so it cannot fall behind.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# Those that it loads late, and the zones that --time-zone reads.
set(CPACK_DEBIAN_PACKAGE_DEPENDS
    "libcurl4, libmosquitto1 (>= 2.0), libpq5, libproj25, librdkafka1 (>= 2.0), libxgboost0 (>= 1.7), tzdata")
# The commands check a server's certificate against these, unless given --server-ca, and the
# service that of its --jwks.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS postgresql)
include(CPack)
