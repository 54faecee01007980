/* Values, keys and counted strings. */
#include "base/base.h"

tw_value tw_nil(void) { return (tw_value){.type = TW_NIL}; }

tw_value tw_boolean(bool boolean) {
    tw_value value = {.type = TW_BOOLEAN, .as.integer = 0};
    value.as.boolean = boolean;
    return value;
}

tw_value tw_integer(int64_t integer) {
    return (tw_value){.type = TW_INTEGER, .as.integer = integer};
}

tw_value tw_float(double number) { return (tw_value){.type = TW_FLOAT, .as.number = number}; }

tw_value tw_string(const char *text) {
    return text ? tw_bytes(text, (uint32_t)strlen(text)) : tw_nil();
}

tw_value tw_bytes(const char *bytes, uint32_t length) {
    return (tw_value){.type = TW_STRING, .length = length, .as.string = length ? bytes : ""};
}

tw_value tw_pointer(void *pointer) { return (tw_value){.type = TW_POINTER, .as.pointer = pointer}; }

tw_value tw_object(void *object) { return (tw_value){.type = TW_OBJECT, .as.pointer = object}; }

bool tw_truthy(tw_value value) { return twi_truthy(value); }

double tw_to_number(tw_value value, double otherwise) {
    if (value.type == TW_INTEGER) return (double)value.as.integer;
    return value.type == TW_FLOAT ? value.as.number : otherwise;
}

tw_key tw_key_of(const char *name) { return tw_key_of_bytes(name, (uint32_t)strlen(name)); }

tw_key tw_key_of_bytes(const char *name, uint32_t length) {
    /* FNV-1a, with the high bits folded into the low ones that tables index by. */
    uint32_t hash = 2166136261U;
    for (uint32_t i = 0; i < length; i++) hash = (hash ^ (unsigned char)name[i]) * 16777619U;
    return (tw_key){length ? name : "", length, hash ^ (hash >> 15)};
}

twi_string *twi_string_create(const tw_host *host, const char *bytes, size_t length) {
    if (length >= INT32_MAX) return NULL;
    twi_string *string = twi_alloc(host, sizeof *string + length + 1);
    if (!string) return NULL;
    string->host = host;
    atomic_init(&string->references, 1);
    string->length = (uint32_t)length;
    string->hash = tw_key_of_bytes(bytes, string->length).hash;
    if (length) memcpy(string->bytes, bytes, length);
    return string;
}

twi_string *twi_string_retain(twi_string *string) {
    atomic_fetch_add_explicit(&string->references, 1, memory_order_relaxed);
    return string;
}

void twi_string_release(twi_string *string) {
    if (string && atomic_fetch_sub(&string->references, 1) == 1) {
        twi_free(string->host, string, sizeof *string + string->length + 1);
    }
}

const char *twi_type_name(tw_value value) {
    static const char *const names[] = {"nil", "boolean", "number", "number", "string"};
    return value.type <= TW_STRING ? names[value.type] : "object";
}

bool twi_same(tw_value a, tw_value b) {
    if (a.type != b.type) return false;
    switch (a.type) {
    case TW_NIL: return true;
    case TW_BOOLEAN: return a.as.boolean == b.as.boolean;
    case TW_INTEGER:
    case TW_FLOAT: return a.as.integer == b.as.integer;
    case TW_STRING: return a.length == b.length && memcmp(a.as.string, b.as.string, a.length) == 0;
    default: return a.as.pointer == b.as.pointer;
    }
}

bool twi_hold(const tw_host *host, tw_owner owner, tw_value *value) {
    if (value->type == TW_STRING) {
        twi_string *string = value->counted
                                 ? twi_string_retain(twi_string_of(value->as.string))
                                 : twi_string_create(host, value->as.string, value->length);
        if (!string) return false;
        *value = twi_string_value(string);
    } else if (value->type == TW_OBJECT && host->retain) {
        return host->retain(host->context, owner, value->as.pointer);
    }
    return true;
}

void twi_drop(const tw_host *host, tw_owner owner, tw_value value) {
    if (value.type == TW_STRING) {
        twi_string_release(twi_string_of(value.as.string));
    } else if (value.type == TW_OBJECT && host->release) {
        host->release(host->context, owner, value.as.pointer);
    }
}
