find_package(nlohmann_json CONFIG REQUIRED)
pkg_check_modules(LIBCURL REQUIRED libcurl)

furrow_library(access SUBFOLDERS jwt PUBLIC furrow::registry
               PRIVATE furrow::files furrow::threads nlohmann_json::nlohmann_json OpenSSL::SSL
                       spdlog::spdlog)
furrow_load_late(furrow_access FURROW_LIBCURL "${LIBCURL_LINK_LIBRARIES}" ${LIBCURL_INCLUDE_DIRS})
