cmake_minimum_required(VERSION 3.22)
project(mediant VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "How much of a genetic effect runs through a molecular mediator")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0) # a unity build, where asked for, has one file per folder
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -ftree-vectorize -DNDEBUG")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

option(MEDIANT_TESTS "Build the tests" ON)
option(MEDIANT_SANITIZE "Build with the address and undefined-behaviour sanitizers" OFF)
option(MEDIANT_FUZZ "Build the libFuzzer targets; needs Clang" OFF)
option(MEDIANT_WERROR "Treat compiler warnings as errors" OFF)

# GCC 12 raises -Wrestrict and -Wmaybe-uninitialized falsely inside std::string and Eigen.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
add_compile_options(-Wall -Wextra $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local> -Wno-missing-field-initializers -fno-math-errno
                    $<$<BOOL:${MEDIANT_WERROR}>:-Werror>)

if(MEDIANT_SANITIZE OR MEDIANT_FUZZ)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS
                      $<$<BOOL:${MEDIANT_FUZZ}>:-fsanitize=fuzzer-no-link>)
  add_link_options(-fsanitize=address,undefined)
endif()

set(BLA_VENDOR OpenBLAS)
find_package(LAPACK REQUIRED)
find_package(absl REQUIRED)
find_package(Boost REQUIRED)
find_package(CLI11 REQUIRED)
find_package(Eigen3 3.4 REQUIRED NO_MODULE)
find_package(FastFloat REQUIRED)
find_package(fmt REQUIRED)
find_package(TBB REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HTSLIB REQUIRED IMPORTED_TARGET htslib)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)

# One library per folder of src/. The arguments are all that the folder may use.
function(mediant_layer folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${folder}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  if(NOT sources)
    add_library(mediant_${folder} INTERFACE)
    target_link_libraries(mediant_${folder} INTERFACE ${ARGN})
    return()
  endif()
  add_library(mediant_${folder} STATIC ${sources})
  target_include_directories(mediant_${folder} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/src>)
  target_link_libraries(mediant_${folder} PUBLIC ${ARGN})
  # Highway compiles a *_simd.cpp file once per instruction set by including it in itself.
  list(FILTER sources INCLUDE REGEX "_simd\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                                                    COMPILE_DEFINITIONS HWY_WANT_AVX3_DL)
endfunction()

mediant_layer(numeric Eigen3::Eigen Boost::headers LAPACK::LAPACK)
mediant_layer(genome mediant_numeric PkgConfig::HIGHWAY absl::flat_hash_map
              absl::flat_hash_set absl::strings)
mediant_layer(mr mediant_genome)
mediant_layer(smut mediant_numeric)
mediant_layer(io mediant_genome PkgConfig::HTSLIB FastFloat::fast_float fmt::fmt TBB::tbb)
mediant_layer(simulate mediant_io mediant_mr mediant_smut)
mediant_layer(report mediant_io)
mediant_layer(pipeline mediant_simulate mediant_report)
mediant_layer(cli mediant_pipeline CLI11::CLI11)
include(cmake/report_page.cmake)

target_compile_definitions(mediant_cli PRIVATE MEDIANT_VERSION="${PROJECT_VERSION}")
# Reading a row is many small calls, which -O3 inlines.
foreach(folder genome mr io report pipeline)
  target_compile_options(mediant_${folder} PRIVATE $<$<CONFIG:Release>:-O3>)
endforeach()
# Fused products would make a correlation depend on which of its variants comes first.
target_compile_options(mediant_genome PRIVATE -ffp-contract=off)
# In a unity build GCC takes every .cpp file for a header.
foreach(folder genome io)
  target_compile_options(mediant_${folder} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endforeach()
# CLI11 is slow to compile and its speed does not matter.
set_target_properties(mediant_cli PROPERTIES UNITY_BUILD ON)
target_compile_options(mediant_cli PRIVATE $<IF:$<CONFIG:Release>,-O1,-O0>)

add_executable(mediant src/cli/main.cpp)
target_link_libraries(mediant PRIVATE mediant_cli)

include(cmake/install.cmake)
include(cmake/debian.cmake)

if(MEDIANT_TESTS)
  enable_testing()
  add_subdirectory(fuzz)
  add_subdirectory(tests)
endif()
