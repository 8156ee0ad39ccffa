/* --anonymize. Everything that a user's files put into the scenario or the report passes through
 * here. Names change word by word, so that a domain, a wildcard, `user@domain` and `group.user`
 * still fit together. With a NULL disguise, nothing changes. Each result is interned. */
#pragma once

struct disguise;

enum disguise_role {
    ROLE_SITE,
    ROLE_USER,
    ROLE_GROUP,
    ROLE_HOST,
    ROLE_OTHER,
    ROLE_COUNT,
};

struct disguise *disguise_create(void);
void disguise_destroy(struct disguise *disguise);

/* A word that is met for the first time gets a name that tells its role, such as `user3`. All but
 * the first label of a host are sites. */
const char *disguise_words(struct disguise *disguise, const char *text, enum disguise_role role);
/* HTCondor's own attributes keep their names. */
const char *disguise_attribute(struct disguise *disguise, const char *name);
/* Changes the strings and attributes in a ClassAd expression, and drops its comments. */
const char *disguise_expression(struct disguise *disguise, const char *expression);
