#include "sim/shell/looking.h"

#include "nodes/node/ad_facts.h"
#include "sim/diagnosis/inquiry.h"
#include "sim/report/phrases.h"
#include "sim/report/table.h"
#include "sim/shell/clock.h"
#include "sim/views/directory.h"
#include "sim/views/pool_ads.h"
#include "sim/views/queue.h"

#include <ctype.h>
#include <strings.h>

static const char *state_of(const struct stage *stage, size_t host)
{
    const struct host_state_now *state = &stage->moment.hosts[host];
    if (!state->running) {
        return "down";
    }
    if (state->running & DAEMON_BIT(DAEMON_NEGOTIATOR)) {
        return "up, negotiating";
    }
    return state->asleep                             ? "asleep"
           : state->running & DAEMON_BIT(DAEMON_HAD) ? "up, standing by"
                                                     : "up";
}

static const char *daemons_of(const struct scenario_host *host)
{
    const char *names = "";
    for (enum daemon daemon = DAEMON_MASTER + 1; daemon < DAEMON_COUNT; daemon++) {
        if (host->daemons & DAEMON_BIT(daemon)) {
            names = string_format("%s%s%s", names, names[0] ? " " : "", daemon_name(daemon));
        }
    }
    return names;
}

void session_print_hosts(const struct session *session, FILE *stream)
{
    static const char *const HEADINGS[] = {"Host", "Realm", "State", "Daemons"};
    const struct stage *stage = session->stage;
    const struct scenario_host *hosts = stage->scenario->hosts.items;
    struct table *table = table_create();
    for (size_t i = 0; i < COUNT_OF(HEADINGS); i++) {
        table_add_column(table, HEADINGS[i], ALIGN_LEFT);
    }
    for (size_t first = 0, end = 0; first < stage->scenario->hosts.count; first = end) {
        while (end < stage->scenario->hosts.count && hosts[end].pattern == hosts[first].pattern &&
               strcmp(state_of(stage, end), state_of(stage, first)) == 0) {
            end++;
        }
        table_add_cell(table, "%s%s%s", hosts[first].name, end - first > 1 ? " to " : "",
                       end - first > 1 ? hosts[end - 1].name : "");
        table_add_cell(table, "%s", stage->scenario->realms.items[hosts[first].realm]);
        table_add_cell(table, "%s", state_of(stage, first));
        table_add_cell(table, "%s", daemons_of(&hosts[first]));
    }
    table_print(table, stream);
}

void session_print_actions(const struct session *session, FILE *stream)
{
    ARRAY(const struct version *) versions = {0};
    for (const struct version *version = session->stage->place.version; version->earlier;
         version = version->earlier) {
        ARRAY_PUSH(versions, version);
    }
    for (size_t i = versions.count; i-- > 0;) {
        fprintf(stream, "At %s, %s.\n", clock_shown(versions.items[i]->at_us),
                printable(versions.items[i]->action));
    }
    if (!versions.count) {
        fputs("Nothing has been done to the pool.\n", stream);
    }
    ARRAY_FREE(versions);
}

static const struct ad *find_job(const struct stage *stage, const char *id, struct error *error)
{
    const struct ad *found = NULL;
    word_list owners = {0};
    for (size_t host = 0; host < stage->scenario->hosts.count; host++) {
        const char *schedd = stage->scenario->hosts.items[host].name;
        ad_list jobs = {0};
        if (moment_runs(&stage->moment, host, DAEMON_SCHEDD)) {
            moment_ask_schedd(&stage->moment, host, &jobs);
        }
        ARRAY_EACH (job, jobs) {
            if (job_fits_subject(*job, schedd, id)) {
                found = found ? found : ad_retain(*job);
                ARRAY_PUSH(owners, string_format("%s#%s", schedd, id));
            }
        }
        ad_list_free(&jobs);
    }
    if (owners.count > 1) {
        error_set(error, NOWHERE, "%zu schedds have a job %s", owners.count, id);
        error_set_remedy(error, "Say which of %s.", list_phrase(&owners));
        ad_release(found);
        found = NULL;
    } else if (!found) {
        error_set(error, NOWHERE, "no queue has a job %s now", id);
        error_set_remedy(error, "`q -nobatch` lists them.");
    }
    ARRAY_FREE(owners);
    return found;
}

static const struct ad *find_slot(const struct stage *stage, const char *name, struct error *error)
{
    const struct moment *moment = &stage->moment;
    size_t host = 0;
    size_t collector = 0;
    if (!host_chosen(stage->scenario, slot_name_host(name), DAEMON_STARTD, &host, error) ||
        !collector_chosen(moment, moment_knob(moment, host, DAEMON_STARTD, "COLLECTOR_HOST"),
                          &collector, NULL, error)) {
        return NULL;
    }
    const char *wanted = string_format(
        "%s@%s", strchr(name, '@') ? name_intern_bytes(name, strcspn(name, "@"))->text : "slot1",
        stage->scenario->hosts.items[host].name);
    ad_list slots = {0};
    pool_ads_gather(moment, collector, ADS_OF_SLOTS, &slots);
    const struct ad *found = NULL;
    ARRAY_EACH (slot, slots) {
        if (!found && strcasecmp(ad_text(*slot, NAME("Name")), wanted) == 0) {
            found = ad_retain(*slot);
        }
    }
    ad_list_free(&slots);
    if (!found) {
        error_set(error, NOWHERE, "the collector has no ad of %s now", wanted);
    }
    return found;
}

const struct ad *session_find_ad(const struct session *session, const char *name,
                                 struct error *error)
{
    const char *id = strchr(name, '#') ? strchr(name, '#') + 1 : name;
    bool is_job =
        isdigit((unsigned char)id[0]) && !id[strspn(id, "0123456789.")] && strchr(id, '.');
    return is_job ? find_job(session->stage, name, error) : find_slot(session->stage, name, error);
}
