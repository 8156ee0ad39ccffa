/* The parts of a scenario that no answer may change. */
#include "sim/lesson/rules.h"

#include "sim/input/scenario/emit.h"
#include "sim/input/scenario/field.h"
#include "sim/report/phrases.h"

#include <strings.h>

static const char *host_name(const struct scenario *scenario, size_t host)
{
    return scenario->hosts.items[host].name;
}

static bool same_realm(const struct scenario *start, size_t one, const struct scenario *answer,
                       size_t other)
{
    return strcmp(start->realms.items[one], answer->realms.items[other]) == 0;
}

static const char *changed_fact(const struct scenario_host *one, const struct scenario_host *other)
{
    const struct {
        const char *key;
        bool is_same;
    } facts[] = {
        {"daemons", one->daemons == other->daemons},
        {"cpus", one->cpus == other->cpus},
        {"memory", one->memory_mib == other->memory_mib},
        {"disk", one->disk_kib == other->disk_kib},
        {"gpus", one->gpus == other->gpus},
        {"mips", one->mips == other->mips},
        {"kflops", one->kflops == other->kflops},
        {"opsys", strcmp(one->opsys, other->opsys) == 0},
        {"arch", strcmp(one->arch, other->arch) == 0},
        {"power", one->asleep == other->asleep},
        {"wakes", one->wakes == other->wakes},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        if (!facts[i].is_same) {
            return facts[i].key;
        }
    }
    return NULL;
}

static const char *breach_of_hosts(const struct scenario *start, const struct scenario *answer)
{
    ARRAY_EACH (host, start->hosts) {
        if (!scenario_find_host(answer, host->name)) {
            return string_format("It lacks the host %s. Is it an answer to this lesson?",
                                 host->name);
        }
    }
    for (size_t i = 0; i < answer->hosts.count; i++) {
        const struct scenario_host *host = &answer->hosts.items[i];
        if (!scenario_find_host(start, host->name) || i >= start->hosts.count) {
            return string_format("It adds the host %s. The hardware is given.", host->name);
        }
        const struct scenario_host *given = &start->hosts.items[i];
        if (strcasecmp(given->name, host->name) != 0) {
            return string_format("It has %s where the exercise has %s. Keep the hosts in order.",
                                 host->name, given->name);
        }
        const char *fact = same_realm(start, given->realm, answer, host->realm)
                               ? changed_fact(given, host)
                               : "realm";
        if (fact) {
            return string_format("It changes `%s` of %s. The hardware is given.", fact, host->name);
        }
    }
    return NULL;
}

static const char *breach_of_links(const struct scenario *start, const struct scenario *answer)
{
    size_t count = start->realms.count;
    bool is_same =
        count == answer->realms.count && start->advertise_realm == answer->advertise_realm;
    for (size_t realm = 0; is_same && realm < count; realm++) {
        is_same = same_realm(start, realm, answer, realm);
    }
    if (!is_same) {
        return "It changes the realms, or their order. The places are given.";
    }
    return memcmp(start->latencies_us, answer->latencies_us, count * count * sizeof(vtime_us)) != 0
               ? "It changes the latency of a link. The network is given."
               : NULL;
}

static const char *ending_phrase(vtime_us until_us)
{
    return until_us == VTIME_NEVER ? "when the work is done"
                                   : string_format("at %s", duration_phrase(until_us));
}

static const char *breach_of_clock(const struct scenario *start, const struct scenario *answer)
{
    if (start->until_us != answer->until_us) {
        return string_format("It ends the run %s, not %s. `until` is given.",
                             ending_phrase(answer->until_us), ending_phrase(start->until_us));
    }
    if (start->start_time != answer->start_time) {
        return "It changes `start_time`. The date is given.";
    }
    return memcmp(start->timing.costs_us, answer->timing.costs_us, sizeof start->timing.costs_us) !=
                   0
               ? "It changes `timing`. The daemons' speed is given."
               : NULL;
}

static bool same_event(const struct scenario_event *one, const struct scenario_event *other)
{
    if (one->kind != other->kind || one->at_us != other->at_us) {
        return false;
    }
    if (one->kind != EVENT_PARTITION && one->kind != EVENT_HEAL) {
        return one->host == other->host;
    }
    return (one->realms[0] == other->realms[0] && one->realms[1] == other->realms[1]) ||
           (one->realms[0] == other->realms[1] && one->realms[1] == other->realms[0]);
}

static const char *breach_of_events(const struct scenario *start, const struct scenario *answer)
{
    for (size_t i = 0; i < start->events.count; i++) {
        const struct scenario_event *event = &start->events.items[i];
        if (answer->events.count <= start->events.count &&
            (i >= answer->events.count || !same_event(event, &answer->events.items[i]))) {
            return string_format("It removes or changes the event at %s. The pool has to cope with "
                                 "what happens to it.",
                                 duration_phrase(event->at_us));
        }
    }
    return answer->events.count > start->events.count
               ? "It adds an event. The pool has to cope by itself."
               : NULL;
}

static size_t job_count(const struct scenario *scenario)
{
    size_t count = 0;
    ARRAY_EACH (submission, scenario->submissions) {
        count += submission->submitted.jobs.count;
    }
    return count;
}

static const char *changed_batch_key(const struct scenario *start, const struct scenario *answer,
                                     size_t index)
{
    const struct scenario_batch *one = &start->batches.items[index];
    const struct scenario_batch *other = &answer->batches.items[index];
    if (strcmp(one->owner, other->owner) != 0) {
        return "owner";
    }
    if (strcasecmp(host_name(start, one->schedd), host_name(answer, other->schedd)) != 0) {
        return "schedd";
    }
    bool is_same = one->shortest_runtime_us == other->shortest_runtime_us &&
                   one->longest_runtime_us == other->longest_runtime_us &&
                   one->runtime_at_mips == other->runtime_at_mips &&
                   one->runtimes_us.count == other->runtimes_us.count;
    for (size_t i = 0; is_same && i < one->runtimes_us.count; i++) {
        is_same = one->runtimes_us.items[i] == other->runtimes_us.items[i];
    }
    return is_same ? NULL : "runtime";
}

static const char *breach_of_work(const struct scenario *start, const struct scenario *answer)
{
    if (job_count(start) != job_count(answer)) {
        return string_format("It submits %s, not %zu. The work is given.",
                             counted(job_count(answer), "job"), job_count(start));
    }
    bool is_same = start->batches.count == answer->batches.count &&
                   start->submissions.count == answer->submissions.count;
    for (size_t i = 0; is_same && i < start->submissions.count; i++) {
        const struct scenario_submission *one = &start->submissions.items[i];
        const struct scenario_submission *other = &answer->submissions.items[i];
        is_same = one->at_us == other->at_us && one->batch == other->batch &&
                  one->submitted.jobs.count == other->submitted.jobs.count;
    }
    if (!is_same) {
        return "It submits the jobs at other times, or in other batches. The work is given.";
    }
    for (size_t batch = 0; batch < start->batches.count; batch++) {
        const char *key = changed_batch_key(start, answer, batch);
        if (key) {
            return string_format("It changes `%s` of batch %zu. The work is given.", key, batch);
        }
    }
    return NULL;
}

/* The keys that the checks here look into, or that change no run. Any other must be as it was
 * written, so that a key that scenarios gain later opens no way round the rules. */
static const char UNDERSTOOD_KEYS[] =
    "format title until seed start_time config config_files env realms links default_latency "
    "advertise_realm timing hosts jobs events htcondor_version assumed "
    "name realm daemons opsys arch memory cpus mips kflops disk gpus power wakes between latency "
    "at schedd owner runtime runtime_at_mips repeat submit submit_file "
    "crash start reconfig partition heal";

/* Appends `key` and `place: value` for each key that is not understood. */
static void list_other_keys(const struct item *mapping, const char *place,
                            const word_list *understood, word_list *found)
{
    ARRAY_EACH (field, mapping->fields) {
        if (!word_list_contains(understood, field->key)) {
            struct text value = {0};
            item_emit(field->value, 0, &value);
            ARRAY_PUSH(*found, field->key);
            ARRAY_PUSH(*found, string_format("%s: %s", place, text_string(&value)));
            text_free(&value);
        }
    }
}

static word_list other_keys(const struct scenario *scenario)
{
    word_list understood = {0};
    word_list found = {0};
    struct arena arena = {0};
    struct document document;
    struct error impossible; /* It has been loaded. */
    word_list_split(&understood, UNDERSTOOD_KEYS);
    document_parse(&document, &scenario->source, &arena, &impossible);
    list_other_keys(document.root, "", &understood, &found);
    const char *const lists[] = {"hosts", "links", "jobs", "events"};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        const struct field *list = field_find(document.root, lists[i]);
        for (size_t entry = 0; list && entry < list->value->fields.count; entry++) {
            list_other_keys(list->value->fields.items[entry].value,
                            string_format("%s %zu", lists[i], entry), &understood, &found);
        }
    }
    arena_free(&arena);
    ARRAY_FREE(understood);
    return found;
}

static const char *breach_of_other_keys(const struct scenario *start, const struct scenario *answer)
{
    word_list given = other_keys(start);
    word_list found = other_keys(answer);
    size_t same = 0;
    while (same < given.count && same < found.count && given.items[same] == found.items[same]) {
        same++;
    }
    const word_list *longer = found.count > given.count ? &found : &given;
    const char *breach = same < longer->count ? string_format("It changes `%s`, which is given.",
                                                              longer->items[same - same % 2])
                                              : NULL;
    ARRAY_FREE(given);
    ARRAY_FREE(found);
    return breach;
}

static bool note(word_list *breaches, const char *breach)
{
    if (breach) {
        ARRAY_PUSH(*breaches, breach);
    }
    return breach != NULL;
}

void rules_check_scenario(const struct freedom *freedom, const struct scenario *start,
                          const struct scenario *answer, word_list *breaches)
{
    /* The later checks go by the numbers of hosts and realms. */
    if (note(breaches, breach_of_hosts(start, answer)) ||
        note(breaches, breach_of_links(start, answer))) {
        return;
    }
    note(breaches, breach_of_clock(start, answer));
    note(breaches, breach_of_work(start, answer));
    note(breaches, breach_of_other_keys(start, answer));
    if (!note(breaches, breach_of_events(start, answer))) {
        note(breaches, breach_of_knobs(freedom, start, answer));
    }
}
