/* The values of blackboards, events and expressions, and the keys that name them. */
#ifndef TICKWOOD_VALUE_H
#define TICKWOOD_VALUE_H

#include "base.h"

typedef enum tw_type {
    TW_NIL,
    TW_BOOLEAN,
    TW_INTEGER,
    TW_FLOAT,
    TW_STRING,
    TW_POINTER, /* an address that the library only stores and compares */
    TW_OBJECT   /* the same, and the host hears of it through retain and release */
} tw_type;

typedef union tw_payload {
    bool boolean;
    int64_t integer;
    double number;
    const char *string;
    void *pointer; /* TW_POINTER and TW_OBJECT */
} tw_payload;

/* A value owns nothing. The library copies a string that it keeps; a string that it returns ends
 * with a zero byte and lasts until the place it was read from is next written. */
typedef struct tw_value {
    uint8_t type;    /* a tw_type */
    bool counted;    /* the library's own; false in a value that you make */
    uint32_t length; /* of a string, in bytes */
    tw_payload as;
} tw_value;

/* A key with its hash worked out. It borrows `name`. Make it once and use it on any board. */
typedef struct tw_key {
    const char *name;
    uint32_t length;
    uint32_t hash;
} tw_key;

/* Each of these makes a value of one type, and cannot fail. */
TW_API tw_value tw_nil(void);
TW_API tw_value tw_boolean(bool boolean);
TW_API tw_value tw_integer(int64_t integer);
TW_API tw_value tw_float(double number);
TW_API tw_value tw_string(const char *text);
TW_API tw_value tw_bytes(const char *bytes, uint32_t length);
TW_API tw_value tw_pointer(void *pointer);
TW_API tw_value tw_object(void *object);

/* False for nil and false alone, as in Lua. */
TW_API bool tw_truthy(tw_value value);

/* An integer or float as a double; `otherwise` for any other type. */
TW_API double tw_to_number(tw_value value, double otherwise);

/* The key for a zero-terminated name, or for any bytes. */
TW_API tw_key tw_key_of(const char *name);
TW_API tw_key tw_key_of_bytes(const char *name, uint32_t length);

#endif
