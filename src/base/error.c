/* Error messages, and the names of statuses and results. */
#include "base/base.h"

#include <stdarg.h>
#include <stdio.h>

const char *tw_status_name(tw_status status) {
    static const char *const names[] = {"waiting", "running", "success", "failure", "error"};
    return names[(unsigned)status <= TW_ERROR ? status : TW_ERROR];
}

const char *tw_outcome_name(tw_outcome outcome) {
    static const char *const names[] = {"success", "failure", "halted", "error"};
    return names[(unsigned)outcome <= TW_OUTCOME_ERROR ? outcome : TW_OUTCOME_ERROR];
}

const char *tw_result_text(tw_result result) {
    static const char *const texts[] = {
        [TW_OK] = "no error",
        [TW_NO_MEMORY] = "out of memory",
        [TW_INVALID] = "invalid argument",
        [TW_LIMIT] = "past a limit",
        [TW_BUSY] = "inside its own callback",
        [TW_RAISED] = "a callback raised an error",
        [TW_NOT_FOUND] = "not found",
        [TW_AMBIGUOUS] = "ambiguous name",
        [TW_BAD_SAVE] = "not a usable save",
    };
    return (unsigned)result <= TW_BAD_SAVE ? texts[result] : "unknown result";
}

TWI_PRINTF(2, 0)
static void append_formatted(tw_error *error, const char *format, va_list arguments) {
    size_t used = strlen(error->message);
    size_t room = sizeof error->message - used;
    int wanted = vsnprintf(error->message + used, room, format, arguments);
    if (wanted < 0 || (size_t)wanted < room) return;
    /* Half a UTF-8 character would spoil the message for JSON. The dots fill the message up, so
     * that nothing can be appended after them. */
    size_t cut = sizeof error->message - sizeof "...";
    for (int back = 0; back < 3 && (error->message[cut] & 0xc0) == 0x80; back++) cut--;
    memset(error->message + cut, '.', sizeof error->message - 1 - cut);
}

tw_result twi_fail(tw_error *error, tw_result code, const char *format, ...) {
    if (!error) return code;
    error->code = code;
    error->node = TW_NO_NODE;
    error->column = 0;
    error->message[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    append_formatted(error, format, arguments);
    va_end(arguments);
    return code;
}

tw_result twi_no_memory(tw_error *error) { return twi_fail(error, TW_NO_MEMORY, "out of memory"); }

void twi_append(tw_error *error, const char *format, ...) {
    if (!error) return;
    va_list arguments;
    va_start(arguments, format);
    append_formatted(error, format, arguments);
    va_end(arguments);
}
