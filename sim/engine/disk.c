#include "sim/engine/disk.h"

#include "proto/base/hash.h"

struct stored_file {
    size_t key;
    ARRAY(struct mail *) entries;
    struct file_stamp stamp;
    UT_hash_handle hh;
};

static size_t key_of(size_t host, enum disk_file file)
{
    return host * DISK_FILE_COUNT + file;
}

static struct stored_file *find(const struct disk *disk, size_t key)
{
    struct stored_file *stored = NULL;
    HASH_FIND(hh, disk->files, &key, sizeof key, stored);
    return stored;
}

static void empty(struct stored_file *stored)
{
    ARRAY_EACH (entry, stored->entries) {
        mail_destroy(*entry);
    }
    ARRAY_FREE(stored->entries);
}

void disk_append(struct disk *disk, size_t host, enum disk_file file, struct mail *entry,
                 struct file_stamp stamp)
{
    struct stored_file *stored = find(disk, key_of(host, file));
    if (!stored) {
        stored = memory_allocate(1, sizeof *stored);
        stored->key = key_of(host, file);
        HASH_ADD(hh, disk->files, key, sizeof stored->key, stored);
    }
    ARRAY_PUSH(stored->entries, entry);
    stored->stamp = stamp;
}

void disk_replace(struct disk *disk, size_t host, enum disk_file file, struct mail *entry,
                  struct file_stamp stamp)
{
    struct stored_file *stored = find(disk, key_of(host, file));
    if (stored) {
        empty(stored);
    }
    disk_append(disk, host, file, entry, stamp);
}

struct file_contents disk_read(const struct disk *disk, size_t host, enum disk_file file)
{
    const struct stored_file *stored = find(disk, key_of(host, file));
    if (!stored) {
        return (struct file_contents){0};
    }
    return (struct file_contents){(const struct mail *const *)stored->entries.items,
                                  stored->entries.count};
}

struct file_stamp disk_stamp(const struct disk *disk, size_t host, enum disk_file file)
{
    const struct stored_file *stored = find(disk, key_of(host, file));
    return stored ? stored->stamp : (struct file_stamp){0};
}

static void destroy(struct stored_file *stored)
{
    empty(stored);
    free(stored);
}

void disk_free(struct disk *disk)
{
    HASH_DESTROY(disk->files, destroy);
}
