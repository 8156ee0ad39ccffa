/* flocksim shell */
#include "sim/cli/commands.h"

#include "proto/base/spelling.h"
#include "sim/cli/shell_verbs.h"
#include "sim/cli/tool_flags.h"
#include "sim/report/phrases.h"
#include "sim/shell/clock.h"
#include "sim/shell/line.h"
#include "sim/shell/prompt.h"

#include <strings.h>

/* A knob that is set on every host can earn a warning on each. */
enum {
    MOST_WARNINGS_TOLD = 5
};

static const struct verb OWN_VERBS[] = {
    {{"help", "[COMMAND]", 0, 1, "List the commands, or tell of one",
      .examples = "  help submit\n"},
     .completion = COMPLETE_VERBS},
    {{"quit", "", 0, 0, "Leave the shell", .examples = "  quit\n"}, .act = NULL},
    {.act = NULL},
};

static const struct flag_alias OTHER_NAMES[] = {
    {"condor_status", "status"},
    {"condor_q", "q"},
    {"condor_userprio", "userprio"},
    {"undo", "back"},
    {"exit", "quit"},
    {"?", "help"},
    {"s", "step"},
};

static void add_verbs(struct shell *shell, const struct verb *verbs)
{
    for (; verbs->command.name; verbs++) {
        ARRAY_PUSH(shell->verbs, *verbs);
        struct command *command = &ARRAY_LAST(shell->verbs).command;
        command->in_tool_style = true;
        if (verbs->view) {
            command->aliases = verbs->view->aliases;
            command->flags = view_flags_of_any_moment(verbs->view);
        }
    }
}

const struct verb *shell_find_verb(const struct shell *shell, const char *name, struct error *error)
{
    for (size_t i = 0; i < COUNT_OF(OTHER_NAMES); i++) {
        name = strcasecmp(name, OTHER_NAMES[i].typed) == 0 ? OTHER_NAMES[i].name : name;
    }
    struct suggestion suggestion = {.typed = name};
    ARRAY_EACH (verb, shell->verbs) {
        if (strcasecmp(name, verb->command.name) == 0) {
            return verb;
        }
        suggestion_offer(&suggestion, verb->command.name);
    }
    error_set(error, NOWHERE, "there is no command \"%s\"", name);
    if (suggestion.best) {
        error_set_remedy(error, "Did you mean `%s`?", suggestion.best);
    } else {
        error_set_remedy(error, "`help` lists the commands.");
    }
    return NULL;
}

static bool help(const struct shell *shell, const word_list *operands, struct error *error)
{
    if (operands->count) {
        const struct verb *verb = shell_find_verb(shell, operands->items[0], error);
        if (verb) {
            command_print_help(&verb->command, "");
        }
        return verb != NULL;
    }
    ARRAY_EACH (verb, shell->verbs) {
        printf("  %-35s %s\n", string_format("%s %s", verb->command.name, verb->command.operands),
               verb->command.summary);
    }
    puts("\n`help COMMAND` gives a command's flags and examples.");
    return true;
}

/* The flags are split off, each with its value, and the rest stays as it was typed. */
static bool split_off_flags(const struct command *command, const char *cursor, word_list *words,
                            struct error *error)
{
    while (line_has_word(&cursor) && is_tool_flag(cursor)) {
        const char *word = line_take_word(&cursor, error);
        if (word && strcmp(word, "--") == 0) {
            break;
        }
        bool has_value = word && tool_flag_awaiting(command, word);
        if (has_value && line_has_word(&cursor)) {
            ARRAY_PUSH(*words, word);
            word = line_take_word(&cursor, error);
        }
        if (!word) {
            return false;
        }
        ARRAY_PUSH(*words, word);
    }
    if (line_has_word(&cursor)) {
        ARRAY_PUSH(*words, "--");
        ARRAY_PUSH(*words, line_unquoted(cursor));
    }
    return true;
}

/* Sets `quits` if the line asks to leave. */
static bool obey(struct shell *shell, const char *line, bool *quits, struct error *error)
{
    const char *name = line_take_word(&line, error);
    const struct verb *verb = name ? shell_find_verb(shell, name, error) : NULL;
    if (!verb) {
        return false;
    }
    const struct command *command = &verb->command;
    word_list words = {0};
    struct arguments arguments = {0};
    bool wants_help = false;
    ARRAY_PUSH(words, name);
    for (const struct flag *flag = command->flags; shell->prefers_json && flag && flag->name;
         flag++) {
        if (strcmp(flag->name, "json") == 0) {
            ARRAY_PUSH(words, "-json");
        }
    }
    bool done = (verb->takes_rest_of_line ? split_off_flags(command, line, &words, error)
                                          : line_split(line, &words, error)) &&
                command_parse(command, (int)words.count, (char **)words.items, &arguments,
                              &wants_help, error);
    if (!done && !error->remedy[0]) {
        error_set_remedy(error, "See `help %s`.", command->name);
    } else if (done && wants_help) {
        command_print_help(command, "");
    } else if (done && verb->act) {
        done = verb->act(&shell->session, &arguments, error);
    } else if (done) {
        *quits = strcmp(command->name, "quit") == 0;
        done = *quits || help(shell, &arguments.operands, error);
    }
    arguments_free(&arguments);
    ARRAY_FREE(words);
    return done;
}

static void report_news(struct session *session)
{
    struct warnings first = session->news;
    size_t others =
        first.list.count > MOST_WARNINGS_TOLD ? first.list.count - MOST_WARNINGS_TOLD : 0;
    first.list.count -= others;
    fflush(stdout);
    report_warnings(&first);
    if (others) {
        fprintf(stderr, "(%s more; `flocksim run` prints them all)\n", counted(others, "warning"));
    }
    warnings_free(&session->news);
    session->news = (struct warnings){0};
}

static void note_interruption(int signal_number)
{
    (void)signal_number;
    session_interrupted = true;
}

static void converse(struct shell *shell, struct prompt *prompt)
{
    struct session *session = &shell->session;
    for (bool was_warned = false;;) {
        session_interrupted = false;
        const char *line =
            prompt_read(prompt, string_format("%s> ", clock_shown(session_now(session))));
        /* Ctrl-C in a search of the history also ends the read. */
        bool quits = !line && !session_interrupted;
        struct error error = {0};
        session_interrupted = false;
        if (line && line_has_word(&line) && !obey(shell, line, &quits, &error)) {
            fflush(stdout);
            report_error(&error);
            shell->has_failed = true;
        }
        report_news(session);
        bool is_unsaved = session->stage->place.version != session->saved &&
                          session->stage->place.version->earlier;
        if (quits && (was_warned || !is_unsaved || !prompt_is_interactive(prompt))) {
            return;
        }
        if (quits) {
            fputs("Your actions are not saved. `save FILE` keeps them; quit again to leave.\n",
                  stderr);
        }
        was_warned = quits;
    }
}

static bool open_shell(struct shell *shell, const struct arguments *arguments, struct error *error)
{
    struct session *session = &shell->session;
    struct scenario_overrides overrides = overrides_given(arguments);
    const char *at = flag_value(arguments, "at");
    vtime_us at_us = 0;
    bool opened = session_open(session, arguments->operands.items[0], &overrides, error) &&
                  (!at || (moment_given(session->stage->scenario, at, &at_us, error) &&
                           session_go_to(session, at_us, false, stderr, error)));
    overrides_free(&overrides);
    report_news(session);
    add_verbs(shell, MOVING_VERBS);
    add_verbs(shell, ACTING_VERBS);
    add_verbs(shell, VIEWING_VERBS);
    add_verbs(shell, LOOKING_VERBS);
    add_verbs(shell, OWN_VERBS);
    return opened;
}

static enum exit_status run(const struct arguments *arguments)
{
    struct shell shell = {.prefers_json = flag_given(arguments, "json")};
    struct error error;
    enum exit_status status =
        open_shell(&shell, arguments, &error) ? EXIT_DONE : report_error(&error);
    if (status == EXIT_DONE) {
        struct prompt *prompt = prompt_create(shell_complete, &shell);
        if (prompt_is_interactive(prompt)) {
            sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interruption}, NULL);
            printf("%s is paused. Try `step`, `cycle`, `status` or `q`; `help` lists the rest.\n",
                   printable(arguments->operands.items[0]));
            session_print_state(&shell.session, stdout);
        }
        converse(&shell, prompt);
        status = shell.has_failed && !prompt_is_interactive(prompt) ? EXIT_BAD_INPUT : EXIT_DONE;
        prompt_destroy(prompt);
    }
    session_close(&shell.session);
    ARRAY_FREE(shell.verbs);
    return status;
}

const struct command shell_command = {
    .name = "shell",
    .operands = "SCENARIO",
    .fewest_operands = 1,
    .most_operands = 1,
    .summary = "Step through a run, look at the pool, and change it",
    .examples =
        "  flocksim shell rank-memory\n"
        "  flocksim shell had-failover --at 10m\n"
        "  printf 'step 5m\\ncrash cm1.example\\nrun\\nwhy\\n' | flocksim shell had-failover\n",
    .flags =
        (const struct flag[]){
            {"at", "TIME", "Begin at this moment, or at the `end`", 0},
            PLAYING_FLAGS,
            {0},
        },
    .run = run,
};
