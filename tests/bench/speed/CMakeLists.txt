# Each drivers/NAME.cc is the program NAME_driver. They are built with the tests, so that they cannot
# rot, but run only by `./dev bench`.
add_custom_target(speed_drivers)
file(GLOB drivers CONFIGURE_DEPENDS drivers/*.cc)
foreach(source IN LISTS drivers)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name}_driver "${source}")
  set_target_properties(${name}_driver PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  target_link_libraries(${name}_driver PRIVATE furrow::model furrow::files furrow::builtin
                                               furrow::threads)
  # Those that call or serve.
  if(name MATCHES "^grpc_")
    target_link_libraries(${name}_driver PRIVATE furrow::api_stubs furrow::grpc ${CMAKE_DL_LIBS})
  endif()
  add_dependencies(speed_drivers ${name}_driver)
endforeach()
