/* Copies of this program, run as its children. A signal that ends the program, such as Ctrl-C, ends
 * and reaps them first. */
#pragma once

#include <stdbool.h>
#include <sys/types.h>

/* `words` is the child's command line, ended by NULL. Returns 0, or an errno value. */
int child_start(const char *const *words, pid_t *child);

/* Changes whenever a child may have ended. Costs no system call. */
int children_news(void);
bool child_has_ended(pid_t child);
/* Returns once the child has ended, or is stopped and so will not. */
void child_await(pid_t child);
/* Kills the child unless it has ended, reaps it, and returns its status as waitpid gives it. */
int child_end(pid_t child);
