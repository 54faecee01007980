/* The files of the page, which web/tools/bundle.js turns into C. */
#ifndef TICKWOOD_HTTP_PAGE_H
#define TICKWOOD_HTTP_PAGE_H

#include <stddef.h>

typedef struct twh_file {
    const char *name; /* NULL ends the list */
    const char *type;
    const unsigned char *bytes;
    size_t size;
} twh_file;

extern const twh_file twh_page_files[];

#endif
