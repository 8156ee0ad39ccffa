/* The shell's commands that move the clock. */
#include "sim/cli/shell_verbs.h"

#include "sim/input/scenario/quantity.h"
#include "sim/shell/clock.h"

#include <ctype.h>
#include <strings.h>

enum {
    MOST_STEPS = 100000
};

/* So that `5 min` is one duration. Interned. */
static const char *operands_joined(const struct arguments *arguments)
{
    const char *joined = "";
    ARRAY_EACH (operand, arguments->operands) {
        joined = string_format("%s%s%s", joined, joined[0] ? " " : "", *operand);
    }
    return joined;
}

static bool arrived(const struct session *session)
{
    session_print_state(session, stdout);
    return true;
}

static bool go_to(struct session *session, const struct arguments *arguments, vtime_us at_us,
                  struct error *error)
{
    return session_go_to(session, at_us, flag_given(arguments, "all"), stdout, error) &&
           arrived(session);
}

static bool names_unit(const char *word, const char *plural)
{
    return strlen(word) + 1 >= strlen(plural) && strncasecmp(word, plural, strlen(word)) == 0;
}

static bool step_by(struct session *session, const struct arguments *arguments, const char *typed,
                    struct error *error)
{
    char *unit = (char *)typed;
    long count = isdigit((unsigned char)typed[0]) ? strtol(typed, &unit, 10) : 1;
    unit += strspn(unit, " ");
    bool by_cycle = names_unit(unit, "cycles");
    if (!by_cycle && *unit && !names_unit(unit, "messages")) {
        vtime_us duration_us = 0;
        if (duration_parse(typed, NOWHERE, &duration_us, error)) {
            return go_to(session, arguments, session_now(session) + duration_us, error);
        }
        error_set_remedy(error, "Write step, step 5, step cycle, step 3 cycles or step 10m.");
        return false;
    }
    if (count < 1 || count > MOST_STEPS) {
        return FAIL(error, NOWHERE, "a count of steps is from 1 to %d", MOST_STEPS);
    }
    return session_step(session, by_cycle ? STRIDE_CYCLES : STRIDE_MESSAGES, (size_t)count,
                        flag_given(arguments, "all"), stdout, error) &&
           (!by_cycle || arrived(session));
}

static bool step(struct session *session, const struct arguments *arguments, struct error *error)
{
    return step_by(session, arguments, operands_joined(arguments), error);
}

static bool cycle(struct session *session, const struct arguments *arguments, struct error *error)
{
    const char *count = operands_joined(arguments);
    return (!count[strspn(count, "0123456789")] ||
            FAIL(error, NOWHERE, "cycle needs a count, not \"%s\"", count)) &&
           step_by(session, arguments, string_format("%s cycles", count), error);
}

static bool go(struct session *session, const struct arguments *arguments, struct error *error)
{
    vtime_us at_us = 0;
    return moment_given(session->stage->scenario, operands_joined(arguments), &at_us, error) &&
           go_to(session, arguments, at_us, error);
}

static bool finish(struct session *session, const struct arguments *arguments, struct error *error)
{
    vtime_us end_us = 0;
    if (!scenario_end(session->stage->scenario, &end_us, error)) {
        return false;
    }
    if (end_us <= session_now(session)) {
        error_set(error, NOWHERE, "the scenario ends at %s", clock_shown(end_us));
        error_set_remedy(error, "`step 10m` goes on past its end.");
        return false;
    }
    return go_to(session, arguments, end_us, error);
}

static bool back(struct session *session, const struct arguments *arguments, struct error *error)
{
    if (arguments->operands.count) {
        vtime_us duration_us = 0;
        return duration_parse(operands_joined(arguments), NOWHERE, &duration_us, error) &&
               go_to(session, arguments, vtime_later(session_now(session) - duration_us, 0), error);
    }
    const struct version *latest = session->stage->place.version;
    if (!session_undo(session, error)) {
        return false;
    }
    session_print_taken_back(session, latest, stdout);
    return arrived(session);
}

static const struct flag TELLING_FLAGS[] = {{"all", NULL, "Tell every message on the way", 0}, {0}};

const struct verb MOVING_VERBS[] = {
    {{"step", "[COUNT] [cycles] | DURATION", 0, SIZE_MAX, "Go on by messages, by cycles or by time",
      "  step\n  step 5\n  step cycle\n  step 10m\n", .flags = TELLING_FLAGS},
     step,
     .completion = COMPLETE_STRIDES},
    {{"cycle", "[COUNT]", 0, 1, "Go to the end of the next negotiation cycle",
      "  cycle\n  cycle 3\n", .flags = TELLING_FLAGS},
     .act = cycle},
    {{"goto", "TIME", 1, SIZE_MAX, "Go to a moment, later or earlier", "  goto 12m\n  goto 0\n",
      .flags = TELLING_FLAGS},
     .act = go},
    {{"run", "", 0, 0, "Go to the end of the scenario", "  run\n", .flags = TELLING_FLAGS},
     .act = finish},
    {{"back", "[DURATION]", 0, SIZE_MAX, "Take back the last step or action, or go back so far",
      .examples = "  back\n  back 5m\n"},
     .act = back},
    {.act = NULL},
};
