/* The files of every host. The engine holds them, since a host's process may be killed. */
#pragma once

#include "nodes/node/step.h"

/* Starts zeroed. */
struct disk {
    struct stored_file *files;
};

/* Both take over the entry. */
void disk_append(struct disk *disk, size_t host, enum disk_file file, struct mail *entry,
                 vtime_us at_us);
void disk_replace(struct disk *disk, size_t host, enum disk_file file, struct mail *entry,
                  vtime_us at_us);
/* Lent until the file is next written. */
struct file_contents disk_read(const struct disk *disk, size_t host, enum disk_file file);
/* 0 if it never was. */
vtime_us disk_written_at(const struct disk *disk, size_t host, enum disk_file file);
void disk_free(struct disk *disk);
