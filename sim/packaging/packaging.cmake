# What is installed beside the program, and the .deb. scripts/package makes the tarball from it.
set(here ${CMAKE_CURRENT_LIST_DIR})

file(GLOB describing CONFIGURE_DEPENDS ${here}/*.c)
target_sources(flocksim PRIVATE ${describing})
flocksim_ship(flocksim ${here}/templates/* TEMPLATES sim/packaging/describe.h)

# Installs what `flocksim FLAG` prints. That is asked for at install time, so that building the
# program alone is enough. The old file is removed first, as an earlier sudo may own it.
function(flocksim_install_output flag name destination)
    set(file ${PROJECT_BINARY_DIR}/${name}.generated)
    install(CODE "
        file(REMOVE [[${file}]])
        execute_process(COMMAND [[$<TARGET_FILE:flocksim>]] ${flag} OUTPUT_FILE [[${file}]]
                        RESULT_VARIABLE status)
        if(NOT status EQUAL 0)
            message(FATAL_ERROR \"flocksim ${flag} failed: \${status}\")
        endif()")
    install(FILES ${file} DESTINATION ${destination} RENAME ${name})
endfunction()

include(GNUInstallDirs)
flocksim_install_output(--manual flocksim.1 ${CMAKE_INSTALL_MANDIR}/man1)
flocksim_install_output(--completion flocksim ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs TYPE DOC)

set(CPACK_GENERATOR DEB)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_CONTACT "flocksim maintainers <flocksim@localhost>"
    CACHE STRING "The Maintainer of the .deb")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "HTCondor pool emulator that explains where jobs run")
set(CPACK_PACKAGE_DESCRIPTION "flocksim plays a pool's daemons on a virtual clock, from HTCondor's own
configuration and submit files. It explains each placement, proves each fix
by running it, and teaches flocking in short lessons.")
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ
                                                GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PRE_BUILD_SCRIPTS ${here}/compress_manual.cmake)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON) # Depends comes from the symbols that the program uses.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS bash-completion)
include(CPack)
