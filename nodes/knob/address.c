#include "nodes/knob/address.h"

#include "proto/base/name.h"

#include <string.h>
#include <strings.h>

const char *address_host(const char *address)
{
    address += address[0] == '<';
    return name_intern_bytes(address, strcspn(address, ":?>"))->text;
}

bool address_names_host(const char *address, const char *host)
{
    const char *named = address_host(address);
    size_t length = strlen(named);
    if (strncasecmp(named, host, length) != 0) {
        return false;
    }
    return host[length] == '\0' || (host[length] == '.' && !strchr(named, '.'));
}
