/* Attributes and times as the tools' tables show them. Each string is interned. */
#pragma once

#include "proto/classad/ad.h"

/* These evaluate the attribute by the ad's own clock. */
bool fact_is_known(const struct ad *ad, const char *name);
/* 0 unless it is a number. */
double fact_number(const struct ad *ad, const char *name);
int64_t fact_integer(const struct ad *ad, const char *name);
const char *fact_text(const struct ad *ad, const char *name, const char *otherwise);

/* `  0+00:04:21` */
const char *elapsed_text(int64_t seconds);
/* As strftime makes it, in UTC. */
const char *date_text(const char *format, int64_t unix_time);
/* ` 1/4  09:30` */
const char *short_date_text(int64_t unix_time);

struct job_counts {
    size_t idle;
    size_t running;
    size_t held;
};

struct job_counts jobs_counted(const struct ad *const *jobs, size_t count);
