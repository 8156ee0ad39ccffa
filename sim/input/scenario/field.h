/* Typed values out of a document's fields. Each reader accepts NULL, for a key that is absent,
 * and then leaves the result at its default. */
#pragma once

#include "proto/base/word_list.h"
#include "sim/input/scenario/document.h"
#include "sim/input/scenario/quantity.h"

/* What one kind of mapping may hold. Each list is of keys set apart by blanks, and may be NULL. */
struct shape {
    const char *noun; /* Such as "a host". */
    const char *example;
    const char *required;
    const char *optional;
};

bool shape_check(const struct shape *shape, const struct field *field, struct error *error);

/* Ignores case. NULL if `mapping` lacks the key, or is no mapping. */
const struct field *field_find(const struct item *mapping, const char *key);
/* A field for a value that came from elsewhere, such as a flag. */
const struct field *field_make(struct arena *arena, const char *key, const char *text,
                               struct location where);

/* An absent or empty value gives an empty list. */
bool field_list(const struct field *field, const struct item **list, struct error *error);
/* Likewise, but a lone text is a list of one; `single` holds it. */
bool field_list_or_one(const struct field *field, struct item *single, const struct item **list,
                       struct error *error);
/* Not empty; interned, without the blanks around it. */
bool field_text(const struct field *field, const char **text, struct error *error);
/* Text that is fit to name a realm or a user in ads and tables. */
bool field_name(const struct field *field, const char **name, struct error *error);
bool field_boolean(const struct field *field, bool *truth, struct error *error);
bool field_integer(const struct field *field, int64_t least, int64_t most, int64_t *integer,
                   struct error *error);
bool field_duration(const struct field *field, vtime_us *duration_us, struct error *error);
bool field_size(const struct field *field, int64_t *size_kib, struct error *error);
/* A date, a date and time of day, or a Unix time. */
bool field_date(const struct field *field, int64_t *unix_time, struct error *error);

/* Whether the value is a number with no unit. */
bool field_is_bare_number(const struct field *field);

/* Sets the remedy to the word nearest to `typed` or, if none is near, to the list of them. */
void suggest_word(struct error *error, const char *typed, const word_list *known,
                  const char *plural);
