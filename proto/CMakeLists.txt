flocksim_library(base USES m PkgConfig::xxhash)
flocksim_library(classad USES proto_base PkgConfig::pcre2)
flocksim_library(wire USES proto_classad PkgConfig::protobuf)

find_program(PROTOC protoc-c REQUIRED)
set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
file(GLOB schemas CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/wire/*.proto)
pkg_get_variable(protobuf_headers libprotobuf-c includedir)
foreach(schema ${schemas})
    get_filename_component(name ${schema} NAME_WE)
    set(outputs ${generated}/proto/wire/${name}.pb-c.c ${generated}/proto/wire/${name}.pb-c.h)
    add_custom_command(OUTPUT ${outputs} DEPENDS ${schemas}
                       COMMAND ${PROTOC} -I ${PROJECT_SOURCE_DIR} -I ${protobuf_headers}
                               --c_out=${generated} ${schema})
    target_sources(proto_wire PRIVATE ${outputs})
endforeach()
target_include_directories(proto_wire SYSTEM PUBLIC ${generated})
