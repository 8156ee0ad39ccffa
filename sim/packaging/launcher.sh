#!/bin/sh
# Starts flocksim on the libraries beside it, whatever this system has. Link to this from anywhere.
self=$0
if [ -L "$self" ]; then
    self=$(readlink -f "$self")
fi
case $self in
*/*) top=${self%/*}/.. ;;
*) top=.. ;;
esac
# libexec/flocksim is the C library's loader, under the name that ps should show. It reads $ORIGIN
# as the program's folder, and searches that in place of LD_LIBRARY_PATH.
# shellcheck disable=SC2016
exec "$top/libexec/flocksim" --inhibit-cache --library-path '$ORIGIN' "$top/lib/flocksim" "$@"
