/* Feeds the fuzzing entry point seeded mutations of good files. */
#include "draws.h"
#include "fuzz_input.h"
#include "support.h"

enum { ROUNDS = 6000, ROOM = 4096 };

static const char plain_book[] = "id,payoff,type,model,spot,vol,strike,maturity,rate,correlation,fixings,"
                                 "past_fixings,barrier,barrier_type,"
                                 "coupon,knock_in_level,initial\n"
                                 "a,asian,call,,100,20%,\"1,000.5\",1,0.05,,-0.5 0 0.5,95,,,,,\n"
                                 "b,barrier,put,gbm,100,0.2,100,1e0,0,,12,91 89,90,down-in,,,\n"
                                 "c,autocall,,,1 2 3,.1 .2 .3,,2,0,0.1 0.2 0.3,4,1 2 3,,,0.02,0.6,1 2 3\n";

static const char market_and_book[] =
    "{\"date\":\"2027-01-04\",\"curve\":{\"dates\":[\"2028-01-04\",\"4-Jan-29\"],\"zero_rates\":[0.01,0.03]},"
    "\"underlyings\":{\"A\":{\"spot\":100,\"vol\":[{\"date\":\"2028-01-04\",\"vol\":0.2}],"
    "\"cash_dividends\":[{\"date\":\"2027-05-03\",\"amount\":1}]},"
    "\"B\":{\"spot\":50,\"vol\":0.3,\"jumps\":{\"rate\":1,\"mean\":0,\"vol\":0.1}},"
    "\"C\":{\"spot\":5,\"heston\":{\"v0\":0.1,\"kappa\":1,\"theta\":0.1,\"xi\":1,\"rho\":0}}},"
    "\"correlation\":[[\"A\",\"B\",0.6],[\"C\",\"B\",0]]}\f"
    "payoff;type;underlying;strike;maturity;fixings;past_fixings\r\n"
    "bermudan;put;A B;99,5;15.01.2028;2026-12-01 2027-06-01;\r\n"
    "lookback;call;C;;1;2026-12-01 2027-01-04 6/15/2027;4,5\r\n"
    "spread;call;B C;0;Jan 15, 2028;;\r\n";

static size_t mutate(char *text, size_t size, uint64_t *seed) {
    static const char *const pieces[] = {"",     "",     ",",      ";",          "\"",    "\n",    " ", "0",
                                         "9",    "-",    ".",      "%",          "e99",   "e-400", "[", "}",
                                         "null", "\xff", "\u00a0", "2027-01-04", "20000", "/"};
    char piece[64];
    size_t at = draw_below(seed, size), removed = draw_below(seed, 4), length;
    if (draw_below(seed, 3) == 0) {
        size_t from = draw_below(seed, size);
        length = draw_below(seed, size - from < sizeof piece ? size - from : sizeof piece);
        memcpy(piece, text + from, length);
    } else {
        length = (size_t)(stpcpy(piece, pieces[draw_below(seed, COUNT_OF(pieces))]) - piece);
    }
    removed = removed < size - at ? removed : size - at;
    memmove(text + at + length, text + at + removed, size - at - removed);
    memcpy(text + at, piece, length);
    return size + length - removed;
}

static void try_mutations(const char *original) {
    fuzz_contracts_accepted = 0;
    LLVMFuzzerTestOneInput((const uint8_t *)original, strlen(original));
    assert_int_equal(fuzz_contracts_accepted, 3);
    uint64_t seed = 5;
    for (int round = 0; round < ROUNDS; round++) {
        char text[ROOM];
        size_t size = (size_t)(stpcpy(text, original) - text);
        for (size_t edits = 1 + draw_below(&seed, 3); edits; edits--)
            size = mutate(text, size, &seed);
        LLVMFuzzerTestOneInput((const uint8_t *)text, size);
    }
    assert_in_range(fuzz_contracts_accepted, ROUNDS / 10, 2 * ROUNDS);
}

TEST(damaged_books) {
    try_mutations(plain_book);
}

TEST(damaged_markets) {
    try_mutations(market_and_book);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        CASE(damaged_books),
        CASE(damaged_markets),
    };
    return cmocka_run_group_tests(tests, make_fixture, nullptr);
}
