/* BehaviorTree.CPP reads XML with TinyXML-2, which accepts what the standard and Expat do not: a
 * bare < or && in a script, -- in a comment, a declaration after a comment, attributes with no
 * space between them. It also keeps the line breaks and tabs in an attribute. Real files rely on
 * that, so they are made standard first. Elements keep their line numbers. */
#ifndef TWX_REPAIR_H
#define TWX_REPAIR_H

#include <stddef.h>

/* Repairs some 64 KiB from `*at` on, ending between tags, and moves `*at` past them. `*end` must be
 * 0. Returns the length of the result, which it writes to `out` unless that is NULL. */
size_t twx_repair(const char **at, const char *end, char *out);

#endif
