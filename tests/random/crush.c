/* Feeds the toolkit's streams to TestU01, and prints one line for each p-value.
 * usage: crush paths|seeds [FIRST LAST]    Crush's tests FIRST to LAST of 96, or else all of SmallCrush */
#include "kernels/random/stream.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <testu01/bbattery.h>
#include <testu01/swrite.h>

enum { CRUSH_TESTS = 96, SEEDS = 32, WORDS_OF_A_LONG_PATH = 151, WORDS_OF_A_SHORT_PATH = 4 };

static uint32_t words[WORDS_OF_A_LONG_PATH * LANES + WORDS_OF_A_SHORT_PATH * LANES * SEEDS];
static size_t filled, taken;
static uint64_t round_number;

/* A word from each path of a tile in turn, as many as the two-asset job draws; then the next tile. */
static void fill_across_paths(void) {
    streams tile;
    streams_start(&tile, 0, round_number * LANES);
    for (int word = 0; word < WORDS_OF_A_LONG_PATH; word++)
        for (int l = 0; l < LANES; l++)
            words[filled++] = next_word(&tile, l);
}

/* The same word of the same path under consecutive seeds, for the first words of the first paths. */
static void fill_across_seeds(void) {
    streams tiles[SEEDS];
    for (int seed = 0; seed < SEEDS; seed++)
        streams_start(&tiles[seed], round_number * SEEDS + (uint32_t)seed, 0);
    for (int l = 0; l < LANES; l++)
        for (int word = 0; word < WORDS_OF_A_SHORT_PATH; word++)
            for (int seed = 0; seed < SEEDS; seed++)
                words[filled++] = next_word(&tiles[seed], l);
}

static void (*fill)(void);

static unsigned int take_word(void) {
    if (taken == filled) {
        taken = filled = 0;
        fill();
        round_number++;
    }
    return words[taken++];
}

int main(int count, char **arguments) {
    if (count == 2 || count == 4)
        fill = strcmp(arguments[1], "paths") == 0   ? fill_across_paths
               : strcmp(arguments[1], "seeds") == 0 ? fill_across_seeds
                                                    : NULL;
    const long first = count == 4 ? strtol(arguments[2], NULL, 10) : 1;
    const long last = count == 4 ? strtol(arguments[3], NULL, 10) : 1;
    if (!fill || first < 1 || first > last || last > CRUSH_TESTS) {
        fputs("usage: crush paths|seeds [FIRST LAST], with tests from 1 to 96\n", stderr);
        return 2;
    }
    round_number = (uint64_t)(first - 1) << 32; /* so that ranges run apart share no words */
    swrite_Basic = FALSE;
    unif01_Gen *generator = unif01_CreateExternGenBits(arguments[1], take_word);
    int repeats[CRUSH_TESTS + 1] = {0};
    for (long test = first; test <= last; test++)
        repeats[test] = 1;
    if (count == 4)
        bbattery_RepeatCrush(generator, repeats);
    else
        bbattery_SmallCrush(generator);
    unif01_DeleteExternGenBits(generator);

    /* TestU01's own thresholds. By chance, one p-value in 500 is suspect. */
    int failures = 0;
    for (int i = 0; i < bbattery_NTests; i++) {
        const double p = bbattery_pVal[i], tail = fmin(p, 1 - p);
        if (p < 0) /* not computed */
            continue;
        failures += tail < 1e-10;
        printf("p-value %s %s %ld-%ld %.6g %s\n",
               tail < 1e-10  ? "FAILED"
               : tail < 1e-3 ? "suspect"
                             : "passed",
               arguments[1], first, last, p, bbattery_TestNames[i]);
    }
    return failures > 0;
}
