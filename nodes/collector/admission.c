#include "nodes/collector/admission.h"

#include "nodes/knob/address.h"
#include "proto/base/word_list.h"

#include <ctype.h>
#include <fnmatch.h>

static const char *const PERMISSION_KNOBS[] = {
    "FLOCK_FROM", "ALLOW_ADVERTISE_SCHEDD", "ALLOW_DAEMON", "ALLOW_WRITE", "ALLOW_WRITE_COLLECTOR"};

enum verdict {
    NOT_LISTED,
    PERHAPS_BY_NUMBER,
    LISTED,
};

/* An entry is a host pattern, with or without `user@domain/` in front. */
static enum verdict judge_entry(const char *entry, const char *host)
{
    const char *slash = strchr(entry, '/');
    const char *pattern = slash && !isdigit((unsigned char)entry[0]) ? slash + 1 : entry;
    if (fnmatch(pattern, host, FNM_CASEFOLD) == 0 || address_names_host(pattern, host)) {
        return LISTED;
    }
    return pattern[0] && !pattern[strspn(pattern, "0123456789.*/")] ? PERHAPS_BY_NUMBER
                                                                    : NOT_LISTED;
}

static enum verdict judge_list(const char *list, const char *host)
{
    word_list entries = {0};
    word_list_split(&entries, list);
    enum verdict best = NOT_LISTED;
    ARRAY_EACH (entry, entries) {
        enum verdict verdict = judge_entry(*entry, host);
        best = verdict > best ? verdict : best;
    }
    ARRAY_FREE(entries);
    return best;
}

bool admits_flocking_from(struct node *collector, const char *schedd_host)
{
    const char *numeric_knob = NULL;
    for (size_t i = 0; i < COUNT_OF(PERMISSION_KNOBS); i++) {
        enum verdict verdict =
            judge_list(setting_text(collector->settings, PERMISSION_KNOBS[i]), schedd_host);
        if (verdict == LISTED) {
            return true;
        }
        if (verdict == PERHAPS_BY_NUMBER && !numeric_knob) {
            numeric_knob = PERMISSION_KNOBS[i];
        }
    }
    if (numeric_knob) {
        node_warn(collector, numeric_knob, "Name the host there to be sure.",
                  "hosts have no IP addresses here; assuming that those in %s cover %s",
                  numeric_knob, schedd_host);
        return true;
    }
    node_warn(collector, "FLOCK_FROM", "Add the submit host to FLOCK_FROM on that manager.",
              "%s refuses the jobs that flock from %s", collector->host, schedd_host);
    return false;
}
