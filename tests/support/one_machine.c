#include "tests/support/one_machine.h"

/* A JSON string is a YAML string too. */
static const char *quoted(const char *text)
{
    json_t *string = json_string(text);
    char *dumped = json_dumps(string, JSON_ENCODE_ANY);
    const char *kept = formatted("%s", dumped);
    free(dumped);
    json_decref(string);
    return kept;
}

const char *batch(const char *at, const char *owner, const char *runtime, const char *submit)
{
    return formatted("  - {schedd: submit.example, at: %s, owner: %s, runtime: %s, submit: %s}\n",
                     at, owner, runtime, quoted(submit));
}

const char *joined(const char *const *parts)
{
    const char *text = "";
    for (; *parts; parts++) {
        text = formatted("%s%s", text, *parts);
    }
    return text;
}

const char *one_machine_text(const char *config, const char *jobs)
{
    static const char USUAL[] = "CONDOR_HOST = cm.example\nNEGOTIATOR_CYCLE_DELAY = 1\n"
                                "NEGOTIATOR_MIN_INTERVAL = 1\nSCHEDD_MIN_INTERVAL = 1\n";
    return formatted(
        "format: 1\n"
        "start_time: 2025-03-01T10:00:00Z\n"
        "config: %s\n"
        "hosts:\n"
        "  - {name: cm.example, realm: A, daemons: [collector, negotiator, defrag, rooster]}\n"
        "  - {name: submit.example, realm: A, daemons: [schedd]}\n"
        "  - {name: exec.example, realm: B, daemons: [startd], cpus: 4, memory: 8GB}\n"
        "jobs:\n%s",
        quoted(formatted("%s%s", USUAL, config)), jobs);
}

const char *one_machine(const char *config, const char *jobs)
{
    return scenario_file(one_machine_text(config, jobs));
}

json_t *run_of(json_t *result, int job, int run)
{
    return member(result, formatted("jobs.%d.runs.%d", job, run));
}

size_t run_count(json_t *result, int job)
{
    return json_array_size(member(result, formatted("jobs.%d.runs", job)));
}

double start_of(json_t *result, int job, int run)
{
    return number_at(run_of(result, job, run), "start");
}

double end_of(json_t *result, int job, int run)
{
    return number_at(run_of(result, job, run), "end");
}

const char *history_of(json_t *result, int job)
{
    const char *text = "";
    for (int run = 0; run < (int)run_count(result, job); run++) {
        text =
            formatted("%s%s%s", text, run ? " " : "", text_at(run_of(result, job, run), "outcome"));
    }
    return formatted("%s: %s", text, text_at(result, formatted("jobs.%d.status", job)));
}
