/* The files of every host. The engine holds them, since a host's process may be killed. */
#pragma once

#include "nodes/node/step.h"

/* Starts zeroed. */
struct disk {
    struct stored_file *files;
};

struct file_stamp {
    const char *author; /* A host; interned. */
    vtime_us written_us;
};

/* Both take over the entry. */
void disk_append(struct disk *disk, size_t host, enum disk_file file, struct mail *entry,
                 struct file_stamp stamp);
void disk_replace(struct disk *disk, size_t host, enum disk_file file, struct mail *entry,
                  struct file_stamp stamp);
/* Lent until the file is next written. */
struct file_contents disk_read(const struct disk *disk, size_t host, enum disk_file file);
/* Zeroed if it was never written. */
struct file_stamp disk_stamp(const struct disk *disk, size_t host, enum disk_file file);
void disk_free(struct disk *disk);
