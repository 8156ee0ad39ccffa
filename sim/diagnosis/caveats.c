#include "sim/diagnosis/caveats.h"

#include "sim/diagnosis/telling.h"
#include "sim/report/json.h"
#include "sim/report/real_placement.h"

static void print_section(const char *heading, const word_list *sentences, FILE *stream)
{
    if (sentences->count) {
        fprintf(stream, "\n%s\n", heading);
    }
    ARRAY_EACH (sentence, *sentences) {
        print_paragraph("  - ", *sentence, stream);
    }
}

void caveats_print(const struct inquiry *inquiry, FILE *stream)
{
    const struct scenario *scenario = inquiry->trial.scenario;
    struct reproduction reproduction = reproduction_of(inquiry->trial.results);
    if (reproduction.jobs) {
        fputc('\n', stream);
        print_paragraph("",
                        string_format("%s%s", agreement_sentence(scenario, &reproduction),
                                      reproduction_agrees(&reproduction)
                                          ? ""
                                          : " So the above may not be true of that pool. "
                                            "`flocksim run` shows both placements."),
                        stream);
    }
    reproduction_free(&reproduction);

    print_section("This rests on what the scenario assumes:", &scenario->assumed, stream);
    word_list differences = {0};
    version_differences(inquiry, &differences);
    if (differences.count) {
        print_section(string_format("The pool runs HTCondor %s, and flocksim models 25.x:",
                                    scenario->version.text),
                      &differences, stream);
    }
    ARRAY_FREE(differences);
}

json_t *with_caveats(json_t *object, const struct inquiry *inquiry)
{
    const struct scenario *scenario = inquiry->trial.scenario;
    word_list differences = {0};
    version_differences(inquiry, &differences);
    json_object_update_new(object, json_pack("{so ss? so so}", "assumed",
                                             sentences_json(&scenario->assumed), "htcondor_version",
                                             scenario->version.text, "version_differences",
                                             sentences_json(&differences), "reproduction",
                                             real_placement_json(inquiry->trial.results)));
    ARRAY_FREE(differences);
    return object;
}
