/* The clause that lets a job reach its files: by a shared file system, by transfer, or by either.
 */
#include "sim/input/submit/requirements.h"
#include "sim/input/submit/steps.h"

#include <strings.h>

#define SAME_DOMAIN "(TARGET.FileSystemDomain == MY.FileSystemDomain)"

static const char *const ENCRYPTION_LISTS[] = {"EncryptInputFiles", "EncryptOutputFiles",
                                               "DontEncryptInputFiles", "DontEncryptOutputFiles"};

struct methods {
    word_list brought; /* By the job's own plugins. */
    word_list needed;  /* Of the machine. */
};

static struct pieces listed_in(struct draft *draft, const char *attribute, const char *separators)
{
    return split_pieces(&draft->scratch, draft_string(draft, attribute), separators);
}

static void need_method_of(struct draft *draft, struct methods *methods, const char *place)
{
    const char *method = place ? url_method(&draft->scratch, place + strspn(place, BLANKS)) : NULL;
    if (method && !word_list_contains(&methods->brought, method) &&
        !word_list_contains(&methods->needed, method)) {
        ARRAY_PUSH(methods->needed, method);
    }
}

static void find_methods(struct draft *draft, struct methods *methods)
{
    struct pieces plugins = listed_in(draft, "TransferPlugins", ";");
    for (size_t i = 0; i < plugins.count; i++) {
        const char *plugin = plugins.items[i];
        if (strchr(plugin, '=')) {
            word_list_split(&methods->brought,
                            arena_copy_bytes(&draft->scratch, plugin, strcspn(plugin, "=")));
        }
    }
    struct pieces inputs = listed_in(draft, "TransferInput", ",");
    for (size_t i = 0; i < inputs.count; i++) {
        need_method_of(draft, methods, inputs.items[i]);
    }
    need_method_of(draft, methods, draft_string(draft, "OutputDestination"));
    struct pieces remaps = listed_in(draft, "TransferOutputRemaps", ";");
    for (size_t i = 0; i < remaps.count; i++) {
        const char *equals = strchr(remaps.items[i], '=');
        need_method_of(draft, methods, equals ? equals + 1 : NULL);
    }
    ARRAY_SORT(methods->needed, compare_words_ignoring_case);
}

static void check_keys(struct draft *draft, const char *method)
{
    bool is_signed = strcasecmp(method, "s3") == 0 || strcasecmp(method, "gs") == 0;
    if (is_signed && draft_boolean(draft, draft_knob(draft, "SIGN_S3_URLS"), true) &&
        !(draft_find(draft, "EC2AccessKeyId") && draft_find(draft, "EC2SecretAccessKey"))) {
        draft_fail(draft, draft_cause(draft, "TransferInput", "transfer_input_files"),
                   "Set aws_access_key_id_file and aws_secret_access_key_file.",
                   "a URL that starts with %s:// needs access keys", method);
    }
}

static void append_methods(struct draft *draft, const struct clauses *clauses, struct text *able)
{
    struct methods methods = {0};
    find_methods(draft, &methods);
    ARRAY_EACH (method, methods.needed) {
        if (!clauses_mention(clauses, "HasFileTransferPluginMethods")) {
            text_format(able, " && stringListIMember(\"%s\",TARGET.HasFileTransferPluginMethods)",
                        *method);
            check_keys(draft, *method);
        }
    }
    if (methods.needed.count) {
        struct pieces needed = {methods.needed.items, methods.needed.count};
        draft_set(draft, "WantTransferPluginMethods",
                  STRING_VALUE(join_pieces(&draft->scratch, needed)));
    }
    ARRAY_FREE(methods.brought);
    ARRAY_FREE(methods.needed);
}

static bool lists_encryption(struct draft *draft)
{
    for (size_t i = 0; i < COUNT_OF(ENCRYPTION_LISTS); i++) {
        if (draft_find(draft, ENCRYPTION_LISTS[i])) {
            return true;
        }
    }
    return false;
}

/* What a machine must be able to do if the job's files are sent to it. */
static void append_abilities(struct draft *draft, const struct clauses *clauses, struct text *able)
{
    const char *plugins = draft_string(draft, "TransferPlugins");
    text_append(able,
                plugins && *plugins ? "TARGET.HasJobTransferPlugins" : "TARGET.HasFileTransfer");
    if (lists_encryption(draft) && !clauses_mention(clauses, "HasPerFileEncryption")) {
        text_append(able, " && TARGET.HasPerFileEncryption");
    }
    const char *when = draft_string(draft, "WhenToTransferOutput");
    if (draft_string(draft, "TransferCheckpoint") ||
        draft_is_true(draft, "PreserveRelativePaths") ||
        (when && strcasecmp(when, "ON_SUCCESS") == 0)) {
        text_append(able, " && versioncmp(split(TARGET.CondorVersion)[1],\"8.9.7\") >= 0");
    }
    if (draft_is_true(draft, "RequireCommonFilesTransfer")) {
        text_append(able, " && TARGET.HasCommonFilesTransfer >= 2");
    }
    append_methods(draft, clauses, able);
}

void add_transfer_clause(struct draft *draft, struct clauses *clauses)
{
    if (draft->universe == UNIVERSE_GRID || draft->universe == UNIVERSE_LOCAL ||
        draft->universe == UNIVERSE_SCHEDULER) {
        return;
    }
    enum transfer_choice choice = chosen_transfer(draft);
    struct setting cause = draft_cause(draft, "ShouldTransferFiles", "should_transfer_files");
    bool mentions_domain = clauses_mention(clauses, "FileSystemDomain");
    if (choice == TRANSFER_NO && !mentions_domain) {
        clauses_add(clauses, SAME_DOMAIN, cause,
                    "with no file transfer, the machine must share the submit host's file system");
    }
    if (choice == TRANSFER_NO || clauses_mention(clauses, "HasFileTransfer") ||
        clauses_mention(clauses, "HasJobTransferPlugins")) {
        return;
    }
    struct text able = {0};
    append_abilities(draft, clauses, &able);
    if (choice == TRANSFER_IF_NEEDED && !mentions_domain) {
        clauses_add(clauses, draft_format(draft, "(" SAME_DOMAIN " || (%s))", able.bytes), cause,
                    "the machine must share the submit host's file system or transfer files");
    } else {
        clauses_add(clauses, draft_format(draft, "(%s)", able.bytes), cause,
                    "the machine must be able to transfer the job's files");
    }
    text_free(&able);
}
