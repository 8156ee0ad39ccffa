/* The shell's commands that change the pool, and `save`. */
#include "sim/cli/shell_verbs.h"

#include "sim/report/phrases.h"
#include "sim/shell/action.h"
#include "sim/shell/clock.h"

static const char *operand(const struct arguments *arguments, size_t index)
{
    return index < arguments->operands.count ? arguments->operands.items[index] : NULL;
}

static bool submit_jobs(struct session *session, const struct arguments *arguments,
                        struct error *error)
{
    struct typed_batch batch = {.schedd = flag_value(arguments, "schedd"),
                                .owner = flag_value(arguments, "owner"),
                                .runtime = flag_value(arguments, "runtime"),
                                .file = flag_value(arguments, "file")};
    ARRAY_EACH (word, arguments->operands) {
        if (!batch.count && **word && !(*word)[strspn(*word, "0123456789")]) {
            batch.count = *word;
        } else {
            ARRAY_PUSH(batch.commands, *word);
        }
    }
    bool done = session_submit(session, &batch, stdout, error);
    ARRAY_FREE(batch.commands);
    return done;
}

static bool crash(struct session *session, const struct arguments *arguments, struct error *error)
{
    return session_change_host(session, EVENT_CRASH, operand(arguments, 0), stdout, error);
}

static bool start(struct session *session, const struct arguments *arguments, struct error *error)
{
    return session_change_host(session, EVENT_START, operand(arguments, 0), stdout, error);
}

static bool partition(struct session *session, const struct arguments *arguments,
                      struct error *error)
{
    return session_change_link(session, EVENT_PARTITION, operand(arguments, 0),
                               operand(arguments, 1), stdout, error);
}

static bool heal(struct session *session, const struct arguments *arguments, struct error *error)
{
    return session_change_link(session, EVENT_HEAL, operand(arguments, 0), operand(arguments, 1),
                               stdout, error);
}

static bool set(struct session *session, const struct arguments *arguments, struct error *error)
{
    return session_set(session, operand(arguments, 0), stdout, error);
}

static bool save(struct session *session, const struct arguments *arguments, struct error *error)
{
    const char *path = printable(operand(arguments, 0));
    if (!session_save(session, operand(arguments, 0), flag_given(arguments, "force"), error)) {
        return false;
    }
    if (session_now(session)) {
        printf("Saved. `flocksim run %s` replays it up to %s; --until plays on.\n", path,
               clock_shown(session_now(session)));
    } else {
        printf("Saved. `flocksim run %s` plays it.\n", path);
    }
    return true;
}

const struct verb ACTING_VERBS[] = {
    {{"submit", "[COUNT] [COMMAND=VALUE...]", 0, SIZE_MAX, "Queue jobs",
      "  submit\n"
      "  submit 8 rank=Mips request_cpus=2 -owner bo -runtime 1h\n"
      "  submit 'requirements = Realm == \"COUNTRY_B\"'\n"
      "  submit -file job.sub\n",
      .flags =
          (const struct flag[]){{"owner", "NAME", "By default, the schedd's first user", 0},
                                {"schedd", "HOST", "By default, that of the first batch", 0},
                                {"runtime", "DURATION", "Or a range, as 5m..1h; 10m by default", 0},
                                {"file", "FILE", "Submit this file", 0},
                                {0}}},
     .act = submit_jobs},
    {{"crash", "HOST", 1, 1, "Crash a host", .examples = "  crash cm1.a.example\n"},
     crash,
     .completion = COMPLETE_HOSTS},
    {{"start", "HOST", 1, 1, "Start a host that is down", .examples = "  start cm1.a.example\n"},
     start,
     .completion = COMPLETE_HOSTS},
    {{"partition", "[REALM REALM]", 0, 2, "Cut the link between two realms",
      .examples = "  partition COUNTRY_A COUNTRY_B\n  partition      # if there are only two\n"},
     partition,
     .completion = COMPLETE_REALMS},
    {{"heal", "[REALM REALM]", 0, 2, "Mend that link", .examples = "  heal COUNTRY_A COUNTRY_B\n"},
     heal,
     .completion = COMPLETE_REALMS},
    {{"set", "[WHERE:]KNOB=VALUE", 1, 1, "Reconfigure every host, a realm or one host",
      .examples = "  set NEGOTIATOR_DEPTH_FIRST = true\n  set COUNTRY_B:START = Owner == \"bo\"\n"},
     set,
     .completion = COMPLETE_KNOBS,
     .takes_rest_of_line = true},
    {{"save", "FILE", 1, 1, "Write a scenario that replays the session", "  save lesson.yaml\n",
      .flags = (const struct flag[]){{"force", NULL, "Overwrite a file that exists", 0}, {0}}},
     save,
     .completion = COMPLETE_FILES},
    {.act = NULL},
};
