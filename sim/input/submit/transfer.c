/* Whether a job's files travel with it, and which. */
#include "sim/input/submit/steps.h"

#include <strings.h>

enum output_moment {
    OUTPUT_ON_EXIT,
    OUTPUT_ON_EXIT_OR_EVICT,
    OUTPUT_ON_SUCCESS,
    OUTPUT_NEVER,
};

/* Each row lists the words for one choice, the one that goes into the ad first. */
typedef const char *const synonyms[4];

static synonyms TRANSFER_WORDS[] = {
    [TRANSFER_YES] = {"YES", "TRUE", "ALWAYS"},
    [TRANSFER_NO] = {"NO", "FALSE", "NEVER"},
    [TRANSFER_IF_NEEDED] = {"IF_NEEDED", "AUTO"},
};

static synonyms OUTPUT_WORDS[] = {
    [OUTPUT_ON_EXIT] = {"ON_EXIT", "ONEXIT"},
    [OUTPUT_ON_EXIT_OR_EVICT] = {"ON_EXIT_OR_EVICT", "ALWAYS"},
    [OUTPUT_ON_SUCCESS] = {"ON_SUCCESS", "ONSUCCESS"},
    [OUTPUT_NEVER] = {"NONE"},
};

/* -1 if the word is NULL or unknown. */
static int find_choice(const synonyms *choices, size_t count, const char *word)
{
    for (size_t choice = 0; word && choice < count; choice++) {
        for (const char *const *known = choices[choice]; *known; known++) {
            if (strcasecmp(word, *known) == 0) {
                return (int)choice;
            }
        }
    }
    return -1;
}

static int find_transfer_choice(const char *word)
{
    return find_choice(TRANSFER_WORDS, COUNT_OF(TRANSFER_WORDS), word);
}

enum transfer_choice chosen_transfer(struct draft *draft)
{
    const char *word = draft_string(draft, "ShouldTransferFiles");
    int choice = word ? find_transfer_choice(word) : TRANSFER_IF_NEEDED;
    return choice < 0 ? TRANSFER_YES : (enum transfer_choice)choice;
}

/* Here alone, the attribute's name wins over the command's. */
static struct setting given_or_inherited(struct draft *draft, const char *command,
                                         const char *attribute)
{
    struct setting given = draft_command(draft, attribute, command);
    if (!given.text) {
        given = draft_cause(draft, attribute, command);
        given.text = draft_string(draft, attribute);
    }
    return given;
}

static int read_output_moment(struct draft *draft, struct setting when, bool transfer_refused)
{
    if (!when.text) {
        return transfer_refused ? OUTPUT_NEVER : OUTPUT_ON_EXIT;
    }
    int moment = find_choice(OUTPUT_WORDS, COUNT_OF(OUTPUT_WORDS), when.text);
    if (moment < 0) {
        draft_fail(draft, when, "Use ON_EXIT, ON_EXIT_OR_EVICT or ON_SUCCESS.",
                   "when_to_transfer_output cannot be `%s`", when.text);
        return OUTPUT_ON_EXIT;
    }
    return moment;
}

static struct setting default_transfer(struct draft *draft)
{
    if (draft->universe == UNIVERSE_VM) {
        struct setting universe = draft_cause(draft, "JobUniverse", "universe");
        universe.text = "YES";
        return universe;
    }
    struct setting knob = draft_knob(draft, "SUBMIT_DEFAULT_SHOULD_TRANSFER_FILES");
    return find_transfer_choice(knob.text) >= 0
               ? knob
               : (struct setting){"IF_NEEDED", "should_transfer_files", {.kind = ORIGIN_DEFAULT}};
}

static enum transfer_choice set_transfer_choice(struct draft *draft)
{
    struct setting should =
        given_or_inherited(draft, "should_transfer_files", "ShouldTransferFiles");
    bool given = should.text != NULL;
    should = given ? should : default_transfer(draft);
    int choice = find_transfer_choice(should.text);
    if (choice < 0) {
        draft_fail(draft, should, "Use YES, NO or IF_NEEDED.",
                   "should_transfer_files cannot be `%s`", should.text);
        return TRANSFER_YES;
    }
    struct setting when =
        given_or_inherited(draft, "when_to_transfer_output", "WhenToTransferOutput");
    int moment = read_output_moment(draft, when, given && choice == TRANSFER_NO);
    if (!given && choice == TRANSFER_IF_NEEDED && moment == OUTPUT_ON_EXIT_OR_EVICT) {
        choice = TRANSFER_YES;
        should = when;
    }
    if ((choice == TRANSFER_NO) != (moment == OUTPUT_NEVER) ||
        (choice == TRANSFER_IF_NEEDED && moment == OUTPUT_ON_EXIT_OR_EVICT)) {
        draft_fail(draft, should,
                   "Set should_transfer_files = YES, or NO with no "
                   "when_to_transfer_output.",
                   "%s = %s does not go with when_to_transfer_output = %s", should.name,
                   should.text, OUTPUT_WORDS[moment][0]);
    }
    draft_set_from(draft, "ShouldTransferFiles", STRING_VALUE(TRANSFER_WORDS[choice][0]), should);
    if (choice != TRANSFER_NO) {
        draft_set(draft, "WhenToTransferOutput", STRING_VALUE(OUTPUT_WORDS[moment][0]));
    }
    return (enum transfer_choice)choice;
}

static bool is_on_shared_file_system(struct draft *draft, const char *image)
{
    struct pieces roots =
        split_pieces(&draft->scratch, draft_knob(draft, "CONTAINER_SHARED_FS").text, ",");
    for (size_t i = 0; i < roots.count; i++) {
        if (strncmp(image, roots.items[i], strlen(roots.items[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* The image, if it travels as an input file: the job then knows it by its last part. */
static struct setting travelling_image(struct draft *draft)
{
    struct setting image = draft_command(draft, "container_image", "ContainerImage");
    bool refused =
        draft_find(draft, "TransferContainer") && !draft_is_true(draft, "TransferContainer");
    if (draft->container != CONTAINER_ANY || !image.text || refused ||
        has_prefix(image.text, "docker://") || has_prefix(image.text, "oras://") ||
        is_on_shared_file_system(draft, image.text)) {
        return (struct setting){0};
    }
    struct pieces parts = split_pieces(&draft->scratch, image.text, "/");
    draft_set_from(draft, "ContainerImage", STRING_VALUE(parts.count ? ARRAY_LAST(parts) : ""),
                   image);
    draft_set_string(draft, "ContainerImageFullPath", image);
    return image;
}

static struct setting file_list(struct draft *draft, const char *command, const char *alias)
{
    struct setting files = draft_command(draft, command, alias);
    if (files.text) {
        const char *listed = copy_unquoted(&draft->scratch, files.text);
        files.text = join_pieces(&draft->scratch, split_pieces(&draft->scratch, listed, ","));
    }
    return files;
}

void set_file_transfer(struct draft *draft)
{
    enum transfer_choice choice = set_transfer_choice(draft);
    if (choice != TRANSFER_YES && !draft_find(draft, "FileSystemDomain")) {
        draft_set_string(draft, "FileSystemDomain", draft_knob(draft, "FILESYSTEM_DOMAIN"));
    }
    struct setting inputs = file_list(draft, "transfer_input_files", "TransferInputFiles");
    struct setting outputs = file_list(draft, "transfer_output_files", "TransferOutputFiles");
    struct setting image = travelling_image(draft);
    if (!inputs.text || !inputs.text[0]) {
        inputs = image;
    } else if (image.text) {
        inputs.text = draft_format(draft, "%s,%s", inputs.text, image.text);
    }
    draft_set_string(draft, "TransferInput", inputs);
    draft_set_string(draft, "TransferOutput", outputs);
    if (choice != TRANSFER_NO) {
        return;
    }
    struct setting wish = setting_or(inputs, outputs);
    struct setting executable = draft_command(draft, "transfer_executable", "TransferExecutable");
    if (wish.text || draft_boolean(draft, executable, false)) {
        wish = setting_or(wish, executable);
        draft_fail(draft, wish, "Set should_transfer_files = YES.",
                   "%s needs file transfer, which should_transfer_files turns off", wish.name);
    }
}
