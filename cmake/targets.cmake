# furrow_unify(VARIABLE NAME)
#
# Replaces the sources in VARIABLE with a few files that include them. Most of the time of both the
# compiler and clang-tidy goes into headers, which these read once. So the names in a target's
# unnamed namespaces must differ. CMake's own unity files hold absolute paths, which ccache cannot
# share between checkouts, and the analyzer follows includes only from a file of this name.
# A caller may set `most_per_file`.
function(furrow_unify variable name)
  if(NOT DEFINED most_per_file)
    set(most_per_file 10)
  endif()
  set(folder "${PROJECT_BINARY_DIR}/unified")
  list(LENGTH ${variable} count)
  math(EXPR files "(${count} + ${most_per_file} - 1) / ${most_per_file}")
  set(parts)
  set(unified)
  set(index 0)
  foreach(source IN LISTS ${variable})
    math(EXPR part "${index} * ${files} / ${count}")
    math(EXPR index "${index} + 1")
    file(RELATIVE_PATH path "${folder}" "${source}")
    string(APPEND text_${part} "#include \"${path}\"  // NOLINT(bugprone-suspicious-include)\n")
    list(APPEND parts ${part})
  endforeach()
  list(REMOVE_DUPLICATES parts)
  foreach(part IN LISTS parts)
    list(APPEND unified "${folder}/UnifiedSource-${name}-${part}.cc")
    file(CONFIGURE OUTPUT "${folder}/UnifiedSource-${name}-${part}.cc" CONTENT "${text_${part}}" @ONLY)
  endforeach()
  set(${variable} ${unified} PARENT_SCOPE)
endfunction()

# furrow_library(NAME [SUBFOLDERS folders...] [PUBLIC targets...] [PRIVATE targets...])
#
# Makes furrow::NAME from the current folder's sources. Its include path holds a link to that one
# folder, so code can include only the layers that it depends on: a wrong include fails to build.
function(furrow_library name)
  cmake_parse_arguments(ARG "" "" "SUBFOLDERS;PUBLIC;PRIVATE" ${ARGN})
  list(TRANSFORM ARG_SUBFOLDERS APPEND "/*.cc")
  file(GLOB sources CONFIGURE_DEPENDS *.cc ${ARG_SUBFOLDERS})
  furrow_unify(sources ${name})
  file(RELATIVE_PATH folder "${PROJECT_SOURCE_DIR}" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(root "${PROJECT_BINARY_DIR}/include/${name}")
  cmake_path(GET folder PARENT_PATH parent)
  file(MAKE_DIRECTORY "${root}/${parent}")
  file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}" "${root}/${folder}" SYMBOLIC)

  add_library(furrow_${name} STATIC ${sources})
  add_library(furrow::${name} ALIAS furrow_${name})
  target_include_directories(furrow_${name} PUBLIC "${root}")
  target_link_libraries(furrow_${name} PUBLIC ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# furrow_load_late(TARGET MACRO LIBRARY INCLUDE_FOLDERS...)
#
# For a library that the target loads with engine/data/late_library.h: MACRO is its soname.
# package.cmake must name its Debian package.
function(furrow_load_late target macro library)
  execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${library}" OUTPUT_VARIABLE headers
                  COMMAND_ERROR_IS_FATAL ANY)
  string(REGEX MATCH "SONAME +([^\n]+)" ignored "${headers}")
  target_compile_definitions(${target} PRIVATE ${macro}="${CMAKE_MATCH_1}")
  target_include_directories(${target} SYSTEM PRIVATE ${ARGN})
endfunction()

# furrow_embed(TARGET FUNCTION NAME=PATH...)
#
# Defines `EmbeddedFiles FUNCTION()` in the target, so that the one program needs no files beside it.
function(furrow_embed target function)
  set(source "${PROJECT_BINARY_DIR}/generated/${function}.cc")
  set(script "${PROJECT_SOURCE_DIR}/cmake/embed.cmake")
  list(TRANSFORM ARGN REPLACE "^[^=]+=(.+)$" "\\1" OUTPUT_VARIABLE paths)
  list(JOIN ARGN "|" files)
  add_custom_command(OUTPUT "${source}" DEPENDS ${paths} "${script}" VERBATIM
                     COMMAND "${CMAKE_COMMAND}" "-DOUTPUT=${source}" "-DFUNCTION=${function}"
                             "-DFILES=${files}" -P "${script}")
  target_sources(${target} PRIVATE "${source}")
  target_link_libraries(${target} PUBLIC furrow::data)
endfunction()

# furrow_test(FOLDER targets...)
#
# Makes one test program from the *.cc files of tests/FOLDER.
function(furrow_test folder)
  string(REPLACE "/" "_" name "${folder}_test")
  file(GLOB sources CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/tests/${folder}/*.cc")
  furrow_unify(sources ${name})
  add_executable(${name} ${sources})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  # Tests spend their time in the libraries; optimizing them only slows the build.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE furrow::test_support GTest::gmock_main ${ARGN})
  # These train on two threads, and would starve another test's job, which runs at low priority.
  set(cores 1)
  if(folder STREQUAL "reference")
    set(cores 2)
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
                       PROPERTIES LABELS "${folder}" TIMEOUT 1200 PROCESSORS ${cores})
endfunction()

# furrow_python_tests(LABEL)
#
# Makes a test of each test_*.py in the current folder, which pytest runs against the program.
function(furrow_python_tests label)
  file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
  foreach(script IN LISTS scripts)
    get_filename_component(name "${script}" NAME_WE)
    add_test(NAME "${label}.${name}"
             COMMAND "${PROJECT_SOURCE_DIR}/tests/python/tools.sh" pytest -q -p no:cacheprovider "${script}")
    set_tests_properties("${label}.${name}" PROPERTIES LABELS ${label} TIMEOUT 1200 SKIP_RETURN_CODE 77
                         ENVIRONMENT "FURROW_PROGRAM=$<TARGET_FILE:furrow>")
  endforeach()
endfunction()
