# A new rule's file is found by itself. Nothing refers to it, so all of the library is linked.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
thcm_library(thcm_matchers SOURCES ${sources})
add_library(thcm_rules INTERFACE)
target_link_libraries(thcm_rules INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,thcm_matchers>")

# The rules cannot reach the tool's resources, so their templates become string literals.
foreach(name bindings.cpp build.py imports.py)
  set(template "${CMAKE_CURRENT_SOURCE_DIR}/ffi/templates/${name}.mustache")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${template}")
  file(READ "${template}" text)
  file(CONFIGURE OUTPUT "ffi/${name}.inc" CONTENT "R\"template(@text@)template\"\n" @ONLY)
endforeach()
set_source_files_properties(ffi/Templates.cpp PROPERTIES
                            INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")

# So do the API tables.
file(GLOB tables CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}/api" api/*.yaml)
set(rows "")
foreach(name IN LISTS tables)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "api/${name}")
  file(READ "api/${name}" text)
  string(APPEND rows "{\"${name}\", R\"table(${text})table\"},\n")
endforeach()
file(CONFIGURE OUTPUT api/Tables.inc CONTENT "@rows@" @ONLY)
set_source_files_properties(api/Table.cpp PROPERTIES
                            INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/api")

# So does the docstring of each rule that is written in Python.
file(GLOB scripted CONFIGURE_DEPENDS python/rules/*.py)
set(rows "")
foreach(path IN LISTS scripted)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  cmake_path(GET path STEM name)
  string(REPLACE "_" "-" name "${name}")
  file(READ "${path}" text OFFSET 4)
  string(FIND "${text}" "\"\"\"" end)
  string(SUBSTRING "${text}" 0 ${end} text)
  string(APPEND rows "{\"python/${name}\", R\"doc(${text})doc\"},\n")
endforeach()
file(CONFIGURE OUTPUT python/Docstrings.inc CONTENT "@rows@" @ONLY)
set_source_files_properties(python/Scripted.cpp PROPERTIES
                            INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}/python")
