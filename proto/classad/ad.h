/* ClassAds. An ad is a layer of attributes over an optional parent, so that a slot shares its
 * machine's attributes and a job its cluster's. Fill a new ad, then treat it as immutable. */
#pragma once

#include "proto/classad/expression.h"
#include "proto/classad/value.h"

struct ad;

struct attribute {
    const struct name *name;
    const struct expression *expression; /* NULL for a plain value. */
    struct value value;                  /* Never a list, ad or time; the ad owns a string. */
};

/* Holds a reference to `parent`, which may be NULL. */
struct ad *ad_create(const struct ad *parent);
/* Likewise, and faster if the layer comes to hold about `count` attributes. */
struct ad *ad_create_with_room(const struct ad *parent, size_t count);
/* A new layer with the same attributes and parent as `ad`, for making its next version. */
struct ad *ad_copy(const struct ad *ad);
/* Both accept NULL. */
const struct ad *ad_retain(const struct ad *ad);
void ad_release(const struct ad *ad);

/* Each replaces an attribute of the same name in this layer, and copies or retains what it is
 * given. An expression that is a lone literal is stored as a plain value, and a value that is a
 * list, an ad or a time is stored as an expression. */
void ad_set(struct ad *ad, const struct name *name, struct value value);
/* Copies nothing: the string must be interned, or a literal. */
void ad_set_lasting(struct ad *ad, const struct name *name, const char *string);
void ad_set_expression(struct ad *ad, const struct name *name, const struct expression *expression);
void ad_set_list(struct ad *ad, const struct name *name, const struct value *items, size_t count);
/* Stores what `attribute` holds under `name`. */
void ad_set_attribute(struct ad *ad, const struct name *name, const struct attribute *attribute);

/* Searches the ad and then its parents. NULL if absent, or if `ad` is NULL. */
const struct attribute *ad_find(const struct ad *ad, const struct name *name);
/* The attribute if it is a plain value; otherwise undefined. Evaluates nothing. */
struct value ad_plain_value(const struct ad *ad, const struct name *name);

/* For speed alone: the name will soon be looked up in this layer, and others in its parent. */
void ad_prefetch(const struct ad *ad, const struct name *name);

const struct ad *ad_parent(const struct ad *ad);
/* This layer's attributes, in the order in which they were first set. */
const struct attribute *ad_layer(const struct ad *ad, size_t *count);
/* What this layer's expressions refer to, in their order. */
const struct reference *ad_layer_references(const struct ad *ad, size_t *count);

/* Whether they hold the same value, or expressions of the same text. Their names do not count. */
bool attributes_are_identical(const struct attribute *one, const struct attribute *other);
/* Appends the attribute's right-hand side as HTCondor prints it. */
void attribute_unparse(const struct attribute *attribute, struct text *out);

typedef ARRAY(const struct attribute *) attribute_list;
/* Appends every attribute that ad_find can return: parents first, hidden ones left out. */
void ad_list_attributes(const struct ad *ad, attribute_list *out);
