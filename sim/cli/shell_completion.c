/* What Tab offers in the shell. */
#include "sim/cli/shell_verbs.h"

#include "nodes/knob/knob.h"
#include "sim/cli/tool_flags.h"

#include <glob.h>

static void offer_files(const char *typed, word_list *candidates)
{
    glob_t found = {0};
    glob(string_format("%s*", typed), GLOB_MARK, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        ARRAY_PUSH(*candidates, string_intern(found.gl_pathv[i]));
    }
    globfree(&found);
}

static enum completion completion_of_value(const struct flag *flag)
{
    if (strstr(flag->value, "HOST")) {
        return COMPLETE_HOSTS;
    }
    return strstr(flag->value, "FILE") ? COMPLETE_FILES : COMPLETE_NOTHING;
}

static void offer_operands(const struct shell *shell, enum completion completion, const char *typed,
                           word_list *candidates)
{
    if (completion == COMPLETE_FILES) {
        offer_files(typed, candidates);
    }
    const struct scenario *scenario = shell->session.stage->scenario;
    size_t knob_count = 0;
    const struct knob *knobs = knob_list(&knob_count);
    for (size_t i = 0; completion == COMPLETE_KNOBS && i < knob_count; i++) {
        if (knobs[i].support == KNOB_MODELLED && !strpbrk(knobs[i].name, "#*")) {
            ARRAY_PUSH(*candidates, knobs[i].name);
        }
    }
    for (size_t i = 0; completion == COMPLETE_HOSTS && i < scenario->hosts.count; i++) {
        ARRAY_PUSH(*candidates, scenario->hosts.items[i].name);
    }
    for (size_t i = 0; completion == COMPLETE_REALMS && i < scenario->realms.count; i++) {
        ARRAY_PUSH(*candidates, scenario->realms.items[i]);
    }
    for (size_t i = 0; completion == COMPLETE_VERBS && i < shell->verbs.count; i++) {
        ARRAY_PUSH(*candidates, shell->verbs.items[i].command.name);
    }
    word_list_split(candidates, completion == COMPLETE_STRIDES ? "messages cycles" : NULL);
}

void shell_complete(void *context, const word_list *before, const char *typed,
                    word_list *candidates)
{
    const struct shell *shell = context;
    struct error unknown;
    const struct verb *verb =
        before->count ? shell_find_verb(shell, before->items[0], &unknown) : NULL;
    if (!verb) {
        offer_operands(shell, before->count ? COMPLETE_NOTHING : COMPLETE_VERBS, typed, candidates);
    } else if (typed[0] == '-') {
        for (const struct flag *flag = verb->command.flags; flag && flag->name; flag++) {
            ARRAY_PUSH(*candidates, string_format("-%s", flag->name));
        }
    } else {
        const struct flag *flag = tool_flag_awaiting(&verb->command, ARRAY_LAST(*before));
        offer_operands(shell, flag ? completion_of_value(flag) : verb->completion, typed,
                       candidates);
    }
}
