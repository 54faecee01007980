/* Uses the engine without Lua. It is also compiled as C++. */
#include <stdio.h>
#include <tickwood.h>

int main(void) {
    tw_error error;
    if (tw_expression_check(NULL, "floor(hp) != 0", 14, &error) == TW_OK) return 1;
    printf("%s: column %d\n", tw_version(), (int)error.column);
    return 0;
}
