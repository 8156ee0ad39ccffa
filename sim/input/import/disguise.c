#include "sim/input/import/disguise.h"

#include "proto/base/name.h"
#include "proto/classad/lexer.h"
#include "sim/check/vocabulary.h"
#include "sim/input/import/addresses.h"
#include "sim/input/import/word_map.h"
#include "sim/input/macro/span.h"

#include <ctype.h>
#include <strings.h>

enum {
    LONGEST_PLAIN_NUMBER = 5, /* A longer one in a name may be a person's or an asset's. */
    SHORTEST_LOGIN_NUMBER = 3,
};
static const char DIGITS[] = "0123456789";

/* Words of HTCondor's own, which identify nobody and which the emulated daemons must recognise. */
static const char COMMON_WORDS[] =
    "linux windows win macos osx freebsd x86 intel aarch arm ppc le almalinux centos debian fedora "
    "redhat rocky ubuntu opensuse rhel owner unclaimed matched claimed preempting backfill "
    "drained idle busy retiring suspended vacating killing benchmarking static partitionable "
    "dynamic slot machine job none default true false ram disk mem standby hibernate "
    "suspend shutdown off cpus memory swap gpus graceful quick fast group nice user example local "
    "condorversion condorplatform data dav davs file ftp gs http https osdf pelican s3 inf nan "
    "reason subcode";

/* Those of other ads than slots and jobs, and the properties of a GPU. */
static const char OTHER_ATTRIBUTES[] =
    "MY TARGET SELF OTHER PARENT Realm EmulatedExitDelay GroupQuota GroupResourcesInUse "
    "GroupResourcesAllocated IdleJobs RunningJobs HeldJobs FlockedJobs ScheddName GlobalMemoryMb "
    "DeviceName MaxSupportedVersion DriverVersion ECCEnabled ComputeUnits CoresPerCU ClockMhz "
    "has_avx512_vnni";
/* Each makes the name of an attribute from that of another, or of a resource. */
static const char *const PREFIXES[] = {"Request",  "Require",     "TotalSlot", "Total",
                                       "Detected", "Assigned",    "Available", "Child",
                                       "GPUs_",    "Consumption", "CUDA"};

struct disguise {
    struct word_map words;      /* Each points to its new spelling. */
    struct word_map attributes; /* Likewise. */
    struct name_set common_words;
    struct name_set host_words;
    struct name_set other_attributes;
    size_t counts[ROLE_COUNT];
    size_t number_count;
};

struct disguise *disguise_create(void)
{
    struct disguise *disguise = memory_allocate(1, sizeof *disguise);
    name_set_add_words(&disguise->common_words, COMMON_WORDS);
    name_set_add_words(&disguise->other_attributes, OTHER_ATTRIBUTES);
    return disguise;
}

void disguise_destroy(struct disguise *disguise)
{
    if (disguise) {
        word_map_free(&disguise->words);
        word_map_free(&disguise->attributes);
        name_set_free(&disguise->common_words);
        name_set_free(&disguise->host_words);
        name_set_free(&disguise->other_attributes);
        free(disguise);
    }
}

/* Every byte of an accented letter counts as a letter. */
static bool is_letter(char character)
{
    return isalpha((unsigned char)character) || (unsigned char)character > 0x7f;
}

static size_t word_length(const char *text, bool with_digits)
{
    size_t length = 0;
    while (is_letter(text[length]) || (with_digits && isdigit((unsigned char)text[length]))) {
        length++;
    }
    return length;
}

/* A host keeps its number, so the word before that is counted in letters. */
static const char *new_word(struct disguise *disguise, enum disguise_role role)
{
    static const char *const STEMS[] = {"site", "user", "group", "host", "word"};
    size_t number = ++disguise->counts[role];
    if (role != ROLE_HOST && role != ROLE_OTHER) {
        return string_format("%s%zu", STEMS[role], number);
    }
    const char *letters = "";
    for (; number; number = (number - 1) / 26) {
        letters = string_format("%c%s", (char)('a' + (number - 1) % 26), letters);
    }
    return string_format("%s%s", STEMS[role], letters);
}

/* Spellings that differ in case stay apart, for =?=, and alike, for ==. */
static void append_in_case_of(const char *old, const char *new, struct text *out)
{
    bool has_lower = false;
    for (const char *at = old; *at; at++) {
        has_lower = has_lower || !isupper((unsigned char)*at);
    }
    for (const char *at = new; *at; at++) {
        bool is_upper = !has_lower || (at == new &&isupper((unsigned char)*old));
        text_append_character(out, (char)(is_upper ? toupper((unsigned char)*at) : *at));
    }
}

/* A private address, with the old one's marks, stands for each. */
static size_t append_address(struct disguise *disguise, const char *text, struct text *out)
{
    size_t length = network_address_length(text);
    const char *old = name_intern_bytes(text, length)->text;
    struct word_entry *entry = word_map_entry(&disguise->words, old);
    if (!entry->pointer) {
        size_t number = ++disguise->number_count;
        char mark = strchr(old, '-') ? '-' : '.';
        entry->pointer =
            (void *)(strchr(old, ':') ? string_format("fd00::%zx", number)
                                      : string_format("10%c%zu%c%zu%c%zu", mark, number >> 16, mark,
                                                      number >> 8 & 255, mark, number & 255));
    }
    text_append(out, entry->pointer);
    return length;
}

static size_t append_number(struct disguise *disguise, const char *text, struct text *out)
{
    size_t length = strspn(text, DIGITS);
    const char *old = name_intern_bytes(text, length)->text;
    if (length <= LONGEST_PLAIN_NUMBER) {
        text_append(out, old);
        return length;
    }
    struct word_entry *entry = word_map_entry(&disguise->words, old);
    if (!entry->pointer) {
        entry->pointer = (void *)string_format("%06zu", ++disguise->number_count);
    }
    text_append(out, entry->pointer);
    return length;
}

/* Letters and a long number may be the login of someone who has no job, unless they start as a
 * host's name does. */
static bool may_be_login(const struct disguise *disguise, const char *text)
{
    size_t letters = word_length(text, false);
    return letters && strspn(text + letters, DIGITS) >= SHORTEST_LOGIN_NUMBER &&
           !name_set_has(&disguise->host_words, name_intern_bytes(text, letters)->text);
}

/* A user, a group or a site is renamed with its digits, and is known wherever it comes again. */
static size_t append_word(struct disguise *disguise, const char *text, enum disguise_role role,
                          struct text *out)
{
    const char *whole = name_intern_bytes(text, word_length(text, true))->text;
    bool is_whole = (role != ROLE_HOST && role != ROLE_OTHER) ||
                    (role == ROLE_OTHER && may_be_login(disguise, text)) ||
                    word_map_find(&disguise->words, whole) ||
                    name_set_has(&disguise->common_words, whole);
    if (!is_whole && !is_letter(*text)) {
        return append_number(disguise, text, out);
    }
    const char *old = is_whole ? whole : name_intern_bytes(text, word_length(text, false))->text;
    if (role == ROLE_HOST) {
        name_set_add(&disguise->host_words, old);
    }
    /* A lone letter may be a function's option or a part of a pattern. */
    bool is_lone = role == ROLE_OTHER && !old[1] && !word_map_find(&disguise->words, old);
    bool is_common = name_set_has(&disguise->common_words, old) &&
                     !word_map_find(&disguise->words, old) &&
                     (role != ROLE_USER || name_fits(old, "user linux x86 group"));
    if (is_lone || is_common) {
        text_append(out, old);
        return strlen(old);
    }
    struct word_entry *entry = word_map_entry(&disguise->words, old);
    entry->pointer = entry->pointer ? entry->pointer : (void *)new_word(disguise, role);
    append_in_case_of(old, entry->pointer, out);
    return strlen(old);
}

/* What a regular expression needs as it is: an escape such as \d, or a range such as a-z. */
static size_t pattern_length(const char *text, bool in_brackets)
{
    if (text[0] == '\\' && text[1] && strchr("dDwWsSbB\\\"", text[1])) {
        return 2;
    }
    return in_brackets && isalnum((unsigned char)text[0]) && text[1] == '-' && text[2] ? 3 : 0;
}

static void append_words(struct disguise *disguise, const char *text, enum disguise_role role,
                         struct text *out)
{
    bool in_brackets = false;
    while (*text) {
        size_t kept = role == ROLE_OTHER ? pattern_length(text, in_brackets) : 0;
        if (!kept && network_address_length(text)) {
            text += append_address(disguise, text, out);
        } else if (!kept && word_length(text, true)) {
            text += append_word(disguise, text, role, out);
        } else {
            in_brackets = *text == '[' || (in_brackets && *text != ']');
            role = role == ROLE_HOST && *text == '.' ? ROLE_SITE : role;
            text_append_bytes(out, text, kept ? kept : 1);
            text += kept ? kept : 1;
        }
    }
}

const char *disguise_words(struct disguise *disguise, const char *text, enum disguise_role role)
{
    if (!disguise) {
        return string_intern(text);
    }
    struct text out = {0};
    append_words(disguise, text, role, &out);
    const char *words = string_intern(text_string(&out));
    text_free(&out);
    return words;
}

const char *disguise_attribute(struct disguise *disguise, const char *name)
{
    if (!disguise || !*name || lexer_is_keyword(name) ||
        name_set_has(standard_attributes(SIDE_SLOT), name) ||
        name_set_has(standard_attributes(SIDE_JOB), name) ||
        name_set_has(&disguise->other_attributes, name)) {
        return string_intern(name);
    }
    for (size_t i = 0; i < COUNT_OF(PREFIXES); i++) {
        size_t length = strlen(PREFIXES[i]);
        if (strncasecmp(name, PREFIXES[i], length) == 0 && strlen(name) < UINT8_MAX) {
            return string_format("%s%s", PREFIXES[i], disguise_attribute(disguise, name + length));
        }
    }
    struct word_entry *entry = word_map_entry(&disguise->attributes, name);
    entry->count = entry->count ? entry->count : disguise->attributes.entries.count;
    return string_format("Custom%zu", entry->count);
}

/* Up to the closing quote. As in HTCondor, a backslash does not hide the last quote of all. */
static size_t quoted_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != *text) {
        length += text[length] == '\\' && text[length + 1] == *text && text[length + 2] ? 2 : 1;
    }
    return length - 1;
}

static size_t comment_length(const char *text)
{
    if (strncmp(text, "/*", 2) == 0) {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    return strncmp(text, "//", 2) == 0 ? strcspn(text, "\n") : 0;
}

/* Returns the length of the token. */
static size_t append_token(struct disguise *disguise, const char *text, struct text *out)
{
    if (*text == '"' || *text == '\'') {
        size_t length = quoted_length(text);
        const char *content = name_intern_bytes(text + 1, length)->text;
        text_format(out, "%c%s%c", *text,
                    *text == '"' ? disguise_words(disguise, content, ROLE_OTHER)
                                 : disguise_attribute(disguise, content),
                    *text);
        return length + 1 + (text[length + 1] != '\0');
    }
    size_t length = lexer_name_length(text);
    if (length) {
        const char *name = name_intern_bytes(text, length)->text;
        bool is_function = *skip_blanks(text + length) == '(';
        text_append(out, is_function ? name : disguise_attribute(disguise, name));
        return length;
    }
    length = isdigit((unsigned char)*text) ? strspn(text, "0123456789.eE") : 1;
    text_append_bytes(out, text, length);
    return length;
}

const char *disguise_expression(struct disguise *disguise, const char *expression)
{
    if (!disguise) {
        return string_intern(expression);
    }
    struct text out = {0};
    while (*expression) {
        size_t comment = comment_length(expression);
        expression += comment ? comment : append_token(disguise, expression, &out);
    }
    const char *disguised = string_intern(text_string(&out));
    text_free(&out);
    return disguised;
}
