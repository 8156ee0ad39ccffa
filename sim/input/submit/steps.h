/* The steps that turn commands into attributes. job_ad.c runs them in HTCondor's order. */
#pragma once

#include "sim/input/submit/draft.h"
#include "sim/input/submit/values.h"

/* universe.c */
void choose_universe(struct draft *draft);
void set_container_image(struct draft *draft);
void set_executable(struct draft *draft);
void set_universe_details(struct draft *draft);
/* The first word of GridResource; empty if there is none. */
const char *grid_type(struct draft *draft);

struct image_format {
    const char *wish;    /* The job's attribute. */
    const char *ability; /* The clause that a machine must meet. */
};
struct image_format image_format_of(const char *image);

/* program.c: what the job runs with. No other step reads these attributes. */
void set_arguments(struct draft *draft);
void set_surroundings(struct draft *draft);

/* plain.c: commands that each give one attribute. */
void find_plain_commands(struct draft *draft); /* Once for each queue statement. */
void set_plain_commands(struct draft *draft);
void set_plain_details(struct draft *draft);

/* policy.c */
void set_hold(struct draft *draft, int code, const char *reason);
void set_status(struct draft *draft);
void set_rank(struct draft *draft);
void set_retries(struct draft *draft);
void set_concurrency_limits(struct draft *draft);
void set_accounting_group(struct draft *draft);
void set_deferral(struct draft *draft);
/* The attribute that defers the job's start; NULL if there is none. */
const char *deferring_attribute(struct draft *draft);

/* resources.c */
void set_requests(struct draft *draft);
/* Whether what follows `Request` can name a resource. */
bool is_resource_name(const char *name);
void set_sizes(struct draft *draft);
void set_gpu_requirements(struct draft *draft);

/* transfer.c */
enum transfer_choice {
    TRANSFER_YES,
    TRANSFER_NO,
    TRANSFER_IF_NEEDED,
};
void set_file_transfer(struct draft *draft);
enum transfer_choice chosen_transfer(struct draft *draft);

/* warnings.c */
void warn_of_unmodelled(struct draft *draft);
void hold_if_unmodelled(struct draft *draft);
void warn_of_unset_variables(struct draft *draft);
void warn_of_unused(struct draft *draft);
