#include "sim/report/real_placement.h"

#include "sim/report/json.h"
#include "sim/report/phrases.h"
#include "sim/report/table.h"

enum {
    MOST_ROWS = 12
};

const char *agreement_sentence(const struct scenario *scenario,
                               const struct reproduction *reproduction)
{
    const char *jobs = counted(reproduction->jobs, "job");
    bool agrees = reproduction_agrees(reproduction);
    const char *verdict = agrees ? "The emulation agrees with the real pool"
                                 : "The emulation DIFFERS from the real pool";
    if (scenario->realms.count == 1) {
        return string_format("%s: %zu of %s started. With one realm, that is all it shows.",
                             verdict, reproduction->jobs - reproduction->not_started, jobs);
    }
    if (!reproduction->differing) {
        return string_format("%s: each realm got its share of the %s.", verdict, jobs);
    }
    return string_format("%s: it is off by %zu of %s, where chance allows %zu.", verdict,
                         reproduction->differing, jobs, reproduction->tolerated);
}

static int most_jobs_first(const void *one_flow, const void *other_flow)
{
    const struct flow *one = one_flow;
    const struct flow *other = other_flow;
    int order = COMPARE(other->real + other->emulated, one->real + one->emulated);
    order = order ? order : COMPARE(one->from, other->from);
    return order ? order : COMPARE(one->to, other->to);
}

static void add_row(struct table *table, const char *from, const char *to, struct flow flow)
{
    table_add_cell(table, "%s", from);
    table_add_cell(table, "%s", to);
    table_add_cell(table, "%zu", flow.real);
    table_add_cell(table, "%zu", flow.emulated);
}

static void print_flows(const struct scenario *scenario, struct reproduction *reproduction,
                        FILE *stream)
{
    struct table *table = table_create();
    table_add_column(table, "Submitted in", ALIGN_LEFT);
    table_add_column(table, "Ran in", ALIGN_LEFT);
    table_add_column(table, "Real", ALIGN_RIGHT);
    table_add_column(table, "Emulated", ALIGN_RIGHT);
    size_t shown = reproduction->flows.count;
    if (shown > MOST_ROWS) {
        ARRAY_SORT(reproduction->flows, most_jobs_first);
        shown = MOST_ROWS - 1;
    }
    struct flow others = {0};
    ARRAY_EACH (flow, reproduction->flows) {
        if (flow < reproduction->flows.items + shown) {
            add_row(table, scenario->realms.items[flow->from], scenario->realms.items[flow->to],
                    *flow);
        } else {
            others.real += flow->real;
            others.emulated += flow->emulated;
        }
    }
    if (shown < reproduction->flows.count) {
        add_row(table, " ", counted(reproduction->flows.count - shown, "other pair"), others);
    }
    if (reproduction->not_started) {
        add_row(table, " ", "not started", (struct flow){.emulated = reproduction->not_started});
    }
    table_print(table, stream);
}

void print_real_placement(const struct results *results, FILE *stream)
{
    struct reproduction reproduction = reproduction_of(results);
    if (reproduction.jobs) {
        fputs("\nWhere the jobs of the history ran:\n", stream);
        print_flows(results->scenario, &reproduction, stream);
        fprintf(stream, "%s\n", agreement_sentence(results->scenario, &reproduction));
    }
    if (!reproduction_agrees(&reproduction)) {
        fputs("Check the link delays, the configuration and what the scenario lists as `assumed`\n"
              "before you trust `why` or `fix` on it.\n",
              stream);
    }
    reproduction_free(&reproduction);
}

static json_t *realms_json(const struct scenario *scenario, const struct reproduction *reproduction)
{
    struct flow *sums = memory_allocate(scenario->realms.count, sizeof *sums);
    ARRAY_EACH (flow, reproduction->flows) {
        sums[flow->to].real += flow->real;
        sums[flow->to].emulated += flow->emulated;
    }
    json_t *realms = json_array();
    for (size_t realm = 0; realm < scenario->realms.count; realm++) {
        json_array_append_new(realms, json_pack("{so sI sI}", "realm",
                                                json_text(scenario->realms.items[realm]), "real",
                                                (json_int_t)sums[realm].real, "emulated",
                                                (json_int_t)sums[realm].emulated));
    }
    free(sums);
    return realms;
}

static json_t *flows_json(const struct scenario *scenario, const struct reproduction *reproduction)
{
    json_t *flows = json_array();
    ARRAY_EACH (flow, reproduction->flows) {
        json_array_append_new(
            flows, json_pack("{so so sI sI}", "from", json_text(scenario->realms.items[flow->from]),
                             "realm", json_text(scenario->realms.items[flow->to]), "real",
                             (json_int_t)flow->real, "emulated", (json_int_t)flow->emulated));
    }
    return flows;
}

json_t *real_placement_json(const struct results *results)
{
    const struct scenario *scenario = results->scenario;
    struct reproduction reproduction = reproduction_of(results);
    json_t *document = json_null();
    if (reproduction.jobs) {
        document = json_pack(
            "{sb ss sI sI sI sI so so}", "agrees", reproduction_agrees(&reproduction), "summary",
            agreement_sentence(scenario, &reproduction), "jobs", (json_int_t)reproduction.jobs,
            "differing", (json_int_t)reproduction.differing, "tolerated",
            (json_int_t)reproduction.tolerated, "not_started", (json_int_t)reproduction.not_started,
            "realms", realms_json(scenario, &reproduction), "flows",
            flows_json(scenario, &reproduction));
    }
    reproduction_free(&reproduction);
    return document;
}
