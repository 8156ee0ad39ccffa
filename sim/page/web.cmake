# Builds web/ into the program.
file(GLOB page_sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/web/*)
set(page_bundle ${CMAKE_CURRENT_BINARY_DIR}/page_bundle.c)
add_custom_command(
    OUTPUT ${page_bundle}
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${page_bundle} -P ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake
    DEPENDS ${page_sources} ${CMAKE_CURRENT_LIST_DIR}/bundle.cmake
    VERBATIM)
target_sources(sim_page PRIVATE ${page_bundle})
