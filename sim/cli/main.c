#include "proto/base/shortcuts.h"
#include "proto/base/spelling.h"
#include "sim/cli/commands.h"
#include "sim/packaging/describe.h"
#include "sim/processes/process_driver.h"

#include <errno.h>
#include <stdio.h>
#ifdef FLOCKSIM_MIMALLOC
#include <mimalloc.h>
#endif

const struct command *const COMMANDS[] = {
    &run_command,        &why_command,    &fix_command,    &compare_command, &sweep_command,
    &check_command,      &import_command, &status_command, &q_command,       &userprio_command,
    &shell_command,      &lesson_command, &list_command,   &show_command,    &eval_command,
    &config_val_command, &jobs_command,
};
const size_t COMMAND_COUNT = COUNT_OF(COMMANDS);

static void print_overview(FILE *stream)
{
    fputs("flocksim plays HTCondor pools on a virtual clock, to show why jobs run where they do.\n"
          "\nUsage: flocksim COMMAND [FLAGS] ...\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        fprintf(stream, "  %-12s %s\n", COMMANDS[i]->name, COMMANDS[i]->summary);
    }
    fputs("\nStart with:\n  flocksim run two-countries\n"
          "\n`flocksim COMMAND --help` gives a command's flags and examples.\n",
          stream);
}

static enum exit_status invoke(int count, char **words)
{
    struct suggestion suggestion = {.typed = words[0]};
    for (size_t i = 0; i < COUNT_OF(COMMANDS); i++) {
        if (strcmp(words[0], COMMANDS[i]->name) == 0) {
            return command_invoke(COMMANDS[i], count, words);
        }
        suggestion_offer(&suggestion, COMMANDS[i]->name);
    }
    struct error error;
    error_set(&error, NOWHERE, "there is no command \"%s\"", words[0]);
    if (suggestion.best) {
        error_set_remedy(&error, "Did you mean `flocksim %s`?", suggestion.best);
    } else {
        error_set_remedy(&error, "`flocksim --help` lists the commands.");
    }
    return report_error(&error);
}

static enum exit_status dispatch(int count, char **words)
{
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    if (strcmp(words[1], "help") == 0 && count > 2) {
        return invoke(2, (char *[]){words[2], "--help", NULL});
    }
    if (strcmp(words[1], "help") == 0 || strcmp(words[1], "--help") == 0 ||
        strcmp(words[1], "-h") == 0) {
        print_overview(stdout);
        return EXIT_DONE;
    }
    if (strcmp(words[1], "--version") == 0) {
        puts("flocksim " FLOCKSIM_VERSION);
        return EXIT_DONE;
    }
    if (strcmp(words[1], "--manual") == 0) {
        print_manual();
        return EXIT_DONE;
    }
    if (strcmp(words[1], "--completion") == 0) {
        print_completion();
        return EXIT_DONE;
    }
    return invoke(count - 1, words + 1);
}

int main(int count, char **words)
{
    const char *shortcuts = getenv("FLOCKSIM_SHORTCUTS");
    takes_shortcuts = !shortcuts || strcmp(shortcuts, "off") != 0;
    if (is_host_process(count, words)) {
        return host_process_main(count, words);
    }
#ifdef FLOCKSIM_MIMALLOC
    /* A large pool's ads are spread over more pages than the processor keeps track of. */
    mi_option_enable(mi_option_large_os_pages);
#endif
    enum exit_status status = dispatch(count, words);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        struct error error;
        error_set_internal(&error, "cannot write the output: %s", strerror(errno));
        status = report_error(&error);
    }
    return (int)status;
}
