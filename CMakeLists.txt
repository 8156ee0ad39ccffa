cmake_minimum_required(VERSION 3.18)
project(flocksim VERSION 0.1.0 LANGUAGES C)

option(FLOCKSIM_WERROR "Treat compiler warnings as errors" OFF)
option(FLOCKSIM_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(FLOCKSIM_FUZZ "Build for libFuzzer, which needs clang" OFF)
option(FLOCKSIM_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_C_FLAGS_RELEASE "-O2") # Assertions stay on in every build.

add_compile_definitions(_GNU_SOURCE PCRE2_CODE_UNIT_WIDTH=8)
# Fused multiply-add would round ranks and priorities differently from one processor to another.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow -Wformat=2
                    -Wstrict-prototypes -Wmissing-prototypes -Wvla)
if(FLOCKSIM_WERROR)
    add_compile_options(-Werror)
endif()
if(FLOCKSIM_SANITIZE)
    add_compile_options(-O1 -g -fsanitize=address,undefined,float-cast-overflow
                        -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()
if(FLOCKSIM_FUZZ)
    add_compile_options(-O1 -g -fsanitize=fuzzer-no-link,address,undefined
                        -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=address,undefined)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(edit REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(expat REQUIRED IMPORTED_TARGET expat)
pkg_check_modules(jansson REQUIRED IMPORTED_TARGET jansson)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(protobuf REQUIRED IMPORTED_TARGET libprotobuf-c)
pkg_check_modules(smartcols REQUIRED IMPORTED_TARGET smartcols)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(yaml REQUIRED IMPORTED_TARGET yaml-0.1)
pkg_check_modules(zeromq REQUIRED IMPORTED_TARGET libzmq)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)

# flocksim_library(FOLDER USES TARGET...) makes the library FOLDER, with `_` for `/`, from the
# sources there. Its include path holds a link to that folder alone, so a file can include only
# the headers of what its library USES: the compiler enforces the direction of dependencies.
function(flocksim_library folder)
    cmake_parse_arguments(library "" "" "USES" ${ARGN})
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${source})
    string(REPLACE "/" "_" target ${path})
    set(view ${PROJECT_BINARY_DIR}/include/${target})
    get_filename_component(parent ${view}/${path} DIRECTORY)
    file(MAKE_DIRECTORY ${parent})
    file(CREATE_LINK ${source} ${view}/${path} SYMBOLIC)
    file(GLOB sources CONFIGURE_DEPENDS ${source}/*.c ${source}/*.h)
    add_library(${target} STATIC ${sources})
    set_target_properties(${target} PROPERTIES LINKER_LANGUAGE C)
    target_include_directories(${target} PUBLIC ${view})
    target_link_libraries(${target} PUBLIC ${library_USES})
endfunction()

add_subdirectory(proto)
add_subdirectory(nodes)
add_subdirectory(sim)
include(sim/packaging/packaging.cmake)
if(FLOCKSIM_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
