/* What the job runs with: its arguments, environment, folder and standard streams. */
#include "sim/input/submit/steps.h"

static const char NO_FILE[] = "/dev/null";

static const struct stream {
    const char *command, *alias, *attribute;
    const char *transfer_command, *transfer_attribute;
    const char *stream_command, *stream_attribute;
} STREAMS[] = {
    {"input", "stdin", "In", "transfer_input", "TransferIn", "stream_input", "StreamIn"},
    {"output", "stdout", "Out", "transfer_output", "TransferOut", "stream_output", "StreamOut"},
    {"error", "stderr", "Err", "transfer_error", "TransferErr", "stream_error", "StreamErr"},
};

/* The new syntax: double quotes round the whole, and "" for one inside. Single quotes group. */
static const char *read_quoted(struct draft *draft, struct setting setting)
{
    char *inner = arena_allocate(&draft->scratch, strlen(setting.text), 1);
    size_t length = 0;
    bool grouping = false;
    const char *next = setting.text + 1;
    for (; *next && (*next != '"' || next[1] == '"'); next += *next == '"' ? 2 : 1) {
        inner[length++] = *next;
        grouping ^= *next == '\'';
    }
    if (grouping || !*next || next[1 + strspn(next + 1, BLANKS)]) {
        draft_fail(draft, setting,
                   "Put one pair of double quotes round the whole value, and double any quote "
                   "that is meant as a character.",
                   "the quotes in %s do not pair up", setting.name);
    }
    return copy_trimmed(&draft->scratch, inner, length);
}

/* The old syntax: blanks set arguments apart, and \" is a double quote. */
static const char *read_bare(struct draft *draft, struct setting setting)
{
    char *words = arena_allocate(&draft->scratch, strlen(setting.text) + 1, 1);
    size_t length = 0;
    for (const char *next = setting.text; *next; next++) {
        if (*next == '"') {
            draft_fail(draft, setting,
                       "Write \\\" for the character, or put double quotes round the whole value.",
                       "%s has a stray double quote", setting.name);
        }
        next += next[0] == '\\' && next[1] == '"';
        if (!strchr(BLANKS, *next)) {
            words[length++] = *next;
        } else if (length && words[length - 1] != ' ') {
            words[length++] = ' ';
        }
    }
    return copy_trimmed(&draft->scratch, words, length);
}

void set_arguments(struct draft *draft)
{
    struct setting shell = draft_command(draft, "shell", NULL);
    struct setting arguments = draft_command(draft, "arguments", "Args");
    if (shell.text) {
        draft_set(draft, "Arguments", STRING_VALUE(draft_format(draft, "-c '%s'", shell.text)));
    } else if (arguments.text && arguments.text[0] == '"') {
        draft_set(draft, "Arguments", STRING_VALUE(read_quoted(draft, arguments)));
    } else if (arguments.text) {
        draft_set(draft, "Args", STRING_VALUE(read_bare(draft, arguments)));
    } else if (draft->first && draft->universe == UNIVERSE_JAVA) {
        draft_fail(draft, draft_cause(draft, "JobUniverse", "universe"),
                   "Add `arguments = MainClass`.", "a java job must name the class to run");
    } else if (draft->first) {
        draft_set(draft, "Arguments", STRING_VALUE(""));
    }
}

static void set_stream(struct draft *draft, const struct stream *stream)
{
    struct setting file = draft_command(draft, stream->command, stream->alias);
    if (!file.text && !draft->first) {
        return;
    }
    const char *path = file.text ? file.text : NO_FILE;
    draft_set(draft, stream->attribute, STRING_VALUE(path));
    struct setting transfer =
        draft_command(draft, stream->transfer_command, stream->transfer_attribute);
    struct setting streamed =
        draft_command(draft, stream->stream_command, stream->stream_attribute);
    bool streams = draft_boolean(draft, streamed, false);
    bool inherited = value_to_integer(draft_value(draft, stream->transfer_attribute), 1) != 0;
    if (draft_boolean(draft, transfer, inherited) && strcmp(path, NO_FILE) != 0) {
        draft_set(draft, stream->stream_attribute, BOOLEAN_VALUE(streams));
    } else {
        draft_set(draft, stream->transfer_attribute, BOOLEAN_VALUE(false));
    }
}

void set_surroundings(struct draft *draft)
{
    struct setting folder = setting_or(draft_command(draft, "initialdir", "Iwd"),
                                       draft_command(draft, "initial_dir", "job_iwd"));
    draft_set(draft, "Iwd", STRING_VALUE(folder.text ? folder.text : "."));
    struct setting environment = draft_command(draft, "environment", "env");
    if (environment.text && environment.text[0] == '"') {
        environment.text = read_quoted(draft, environment);
    }
    draft_set_string(draft, "Environment", environment);
    draft_set_default(draft, "Environment", STRING_VALUE(""));
    for (size_t i = 0; i < COUNT_OF(STREAMS); i++) {
        set_stream(draft, &STREAMS[i]);
    }
}
