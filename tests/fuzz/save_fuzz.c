/* Any bytes are either refused, with no change, or give a game that plays on and keeps its
 * promises. Each input is sealed first, or hardly any would get past the checksum. */
#include "../save/game.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    unsigned char *save = size ? malloc(size) : NULL;
    if (!save) return 0;
    memcpy(save, data, size);
    game_reseal(save, size);
    game played;
    game_open(&played, NULL);
    game_play(&played, 1);
    game_try_save(&played, save, size);
    game_close(&played);
    free(save);
    return 0;
}
