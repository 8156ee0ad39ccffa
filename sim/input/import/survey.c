#include "sim/input/import/survey.h"

#include "proto/classad/evaluate.h"
#include "sim/input/import/steps.h"
#include "sim/input/import/yaml_text.h"

#include <ctype.h>
#include <strings.h>

enum {
    LONGEST_HOST_NAME = 200
};

struct host *survey_find_host(const struct survey *survey, const char *dump_name)
{
    const struct word_entry *entry = word_map_find(&survey->host_index, dump_name);
    return entry ? entry->pointer : NULL;
}

struct host *survey_host(struct survey *survey, const char *dump_name, const char *machine)
{
    struct word_entry *entry = word_map_entry(&survey->host_index, dump_name);
    if (!entry->pointer) {
        struct host *host = entry->pointer = arena_allocate(&survey->storage, 1, sizeof *host);
        const char *at = strrchr(entry->word, '@');
        host->dump_name = entry->word;
        host->machine = string_intern(machine ? machine : at ? at + 1 : entry->word);
        ARRAY_PUSH(survey->hosts, host);
    }
    return entry->pointer;
}

/* A slot is `slot1@` or `slot1_2@`, or has another word for "slot", before the startd's name. */
const char *startd_name_of(const char *slot_name)
{
    const char *number = slot_name;
    while (isalpha((unsigned char)*number)) {
        number++;
    }
    const char *end = number + strspn(number, "0123456789_");
    bool has_prefix = number > slot_name && isdigit((unsigned char)*number) && *end == '@';
    return has_prefix && end[1] ? end + 1 : slot_name;
}

int64_t slot_number_of(const char *slot_name)
{
    bool has_number = startd_name_of(slot_name) != slot_name;
    return has_number ? strtol(slot_name + strcspn(slot_name, "0123456789"), NULL, 10) % INT32_MAX
                      : 1;
}

const char *owner_of(const char *user)
{
    char *owner = memory_copy_string(user);
    owner[strcspn(owner, "@")] = '\0';
    for (char *unfit = owner; *unfit; unfit++) {
        *unfit = (char)(strchr("\"\\,", *unfit) || (unsigned char)*unfit <= ' ' ? '_' : *unfit);
    }
    const char *interned = string_intern(*owner ? owner : "user");
    free(owner);
    return interned;
}

const char *domain_of(const struct host *host)
{
    const char *dot = strchr(host->machine, '.');
    bool is_address = !host->machine[strspn(host->machine, "0123456789.")];
    return dot && !is_address ? dot + 1 : "";
}

static int compare_hosts(const void *left, const void *right)
{
    const struct host *one = *(struct host *const *)left;
    const struct host *other = *(struct host *const *)right;
    int by_domain = compare_naturally(domain_of(one), domain_of(other));
    return by_domain ? by_domain : compare_naturally(one->dump_name, other->dump_name);
}

static const char *as_host_name(const char *name)
{
    struct text fit = {0};
    text_append(&fit, isalnum((unsigned char)*name) ? "" : "host");
    for (; *name && fit.length < LONGEST_HOST_NAME; name++) {
        bool is_allowed = isalnum((unsigned char)*name) || strchr("._-", *name);
        text_append_character(&fit, (char)(is_allowed ? *name : '-'));
    }
    const char *interned = string_intern(text_string(&fit));
    text_free(&fit);
    return interned;
}

static void free_host(struct host *host)
{
    ARRAY_FREE(host->lines);
    ARRAY_FREE(host->slots);
    ARRAY_FREE(host->flock_to);
    ARRAY_FREE(host->flock_targets);
    ARRAY_FREE(host->ran_at);
    ARRAY_FREE(host->advertised);
    ARRAY_FREE(host->permissions);
}

static void forget_unused_hosts(struct survey *survey)
{
    size_t kept = 0;
    ARRAY_EACH (host, survey->hosts) {
        if ((*host)->daemons) {
            survey->hosts.items[kept++] = *host;
        } else {
            word_map_entry(&survey->host_index, (*host)->dump_name)->pointer = NULL;
            free_host(*host);
        }
    }
    survey->hosts.count = kept;
}

/* Each startd or schedd is a host of its own in a scenario, also where several share a machine. */
void survey_name_hosts(struct survey *survey)
{
    forget_unused_hosts(survey);
    ARRAY_SORT(survey->hosts, compare_hosts);
    struct word_map sharers = {0};
    struct word_map taken = {0};
    ARRAY_EACH (host, survey->hosts) {
        word_map_entry(&sharers, (*host)->machine)->count++;
        if ((*host)->name) {
            word_map_entry(&taken, (*host)->name)->count++;
        }
    }
    ARRAY_EACH (each, survey->hosts) {
        struct host *host = *each;
        if (host->name) {
            continue;
        }
        bool is_alone = word_map_entry(&sharers, host->machine)->count == 1;
        const char *wanted = as_host_name(is_alone ? host->machine : host->dump_name);
        host->name = wanted;
        while (word_map_entry(&taken, host->name)->count++) {
            host->name = string_format("n%zu-%s", word_map_entry(&taken, wanted)->count++, wanted);
        }
        if (strcasecmp(host->name, host->machine) != 0) {
            note_count(survey, NOTE_ASSUMED, "daemon",
                       "got a new host name, for sharing a machine or for odd characters. An "
                       "expression that tests Machine sees the new name.");
        }
    }
    word_map_free(&sharers);
    word_map_free(&taken);
}

void survey_see_times(struct survey *survey, int64_t event, int64_t clock)
{
    survey->last_event = event > survey->last_event ? event : survey->last_event;
    survey->last_clock = clock > survey->last_clock ? clock : survey->last_clock;
}

bool survey_predates(const struct survey *survey, int major_version)
{
    const char *version = word_map_commonest(&survey->versions);
    return version && strtol(version, NULL, 10) < major_version;
}

struct attribute_facts *attribute_facts(attribute_table *table, const struct name *name)
{
    while (table->count <= name->key) {
        ARRAY_PUSH(*table, (struct attribute_facts){0});
    }
    return &table->items[name->key];
}

bool is_manager(const struct host *host)
{
    return host->daemons & ~(DAEMON_BIT(DAEMON_SCHEDD) | DAEMON_BIT(DAEMON_STARTD));
}

void survey_close(struct survey *survey)
{
    ARRAY_EACH (host, survey->hosts) {
        free_host(*host);
    }
    ARRAY_EACH (pool, survey->all_pools) {
        ARRAY_FREE((*pool)->addresses);
        ARRAY_FREE((*pool)->managers);
        ARRAY_FREE((*pool)->collectors);
    }
    ARRAY_EACH (file, survey->status_files) {
        ARRAY_FREE(file->startds);
        ARRAY_FREE(file->managers);
        ARRAY_FREE(file->schedds);
        name_set_free(&file->masters);
    }
    notes_free(survey);
    configs_free(survey);
    word_map_free(&survey->host_index);
    word_map_free(&survey->slot_index);
    word_map_free(&survey->pool_index);
    word_map_free(&survey->versions);
    name_set_free(&survey->realms);
    ARRAY_FREE(survey->hosts);
    ARRAY_FREE(survey->all_pools);
    ARRAY_FREE(survey->pools);
    ARRAY_FREE(survey->status_files);
    ARRAY_FREE(survey->jobs);
    ARRAY_FREE(survey->shares);
    ARRAY_FREE(survey->slot_attributes);
    ARRAY_FREE(survey->job_attributes);
    trait_store_free(&survey->traits);
    disguise_destroy(survey->disguise);
    evaluator_destroy(survey->evaluator);
    arena_free(&survey->storage);
}
