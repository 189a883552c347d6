/* What may not change a result. */
#include "trades.h"

static const char *const ways[] = {"rel_tol=2e-2", "plain=true steps=9 paths=3001 precision=single",
                                   "sampler=pseudo steps=9 paths=1001", "sampler=vendor steps=9 paths=301"};

static terms trades[TRADES];
static quote first[TRADES], second[TRADES];

static void price_first(const char *way) {
    for (int i = 0; i < TRADES; i++)
        trades[i] = draw_trade(i, 1);
    price_all(trades, TRADES, way, first);
}

TEST(threads_and_grids_change_no_bit) {
    const char *const layouts[] = {"threads=1 block_size=32", "threads=7 block_size=96",
                                   "block_size=1024 device=0,0,0"};
    for (int w = 0; w < COUNT_OF(ways); w++) {
        price_first(ways[w]);
        for (int k = 0; k < (on_gpu ? 3 : 2); k++) {
            price_all(trades, TRADES, written("%s %s", ways[w], layouts[k]).text, second);
            for (int i = 0; i < TRADES; i++)
                assert_same_bits(first[i], second[i]);
        }
    }
}

TEST(nor_do_they_in_a_run_of_many_slices) {
    const terms job =
        written(CALL " plain=true precision=single paths=%s", on_gpu ? "5000000011" : "5000011");
    assert_same_bits(price("%s threads=1 block_size=64", job.text), price("%s threads=5", job.text));
}

TEST(a_trade_ignores_its_company_and_its_place) {
    for (int w = 0; w < 2; w++) {
        price_first(ways[w]);
        for (int i = 0; i < TRADES; i++) {
            assert_same_bits(first[i], price("%s %s", trades[i].text, ways[w]));
            trades[i] = draw_trade((37 * i + 11) % TRADES, 1);
        }
        price_all(trades, TRADES, ways[w], second);
        for (int i = 0; i < TRADES; i++)
            assert_same_bits(first[(37 * i + 11) % TRADES], second[i]);
    }
}

/* The basket's root is found to 1e-4, whose square is left. In single precision, one path in the 4096 may
 * fall on the other side of an edge. */
TEST(the_gpu_agrees_with_the_cpu_to_rounding) {
    if (!on_gpu)
        skip();
    const char *const samplers[] = {"plain=true", "sampler=pseudo", "sampler=sobol"};
    for (int k = 0; k < 2 * COUNT_OF(samplers); k++) {
        const terms way =
            written("%s steps=9 paths=4096 precision=%s", samplers[k / 2], k % 2 ? "single" : "double");
        price_first(way.text);
        price_all(trades, TRADES, written("%s device=cpu", way.text).text, second);
        int off_by_a_path = 0;
        for (int i = 0; i < TRADES; i++) {
            quote gap = plus(first[i], -1, second[i]);
            off_by_a_path += k % 2 && fabs(gap.price) > gap.bias;
            gap.error = 0;
            assert_agrees(gap, 0, k % 2 ? 100.0 / 4096 : 1e-7);
        }
        assert_in_range(off_by_a_path, 0, 3);
    }
}

int main(int count, char **arguments) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_grids_change_no_bit),
        cmocka_unit_test(nor_do_they_in_a_run_of_many_slices),
        cmocka_unit_test(a_trade_ignores_its_company_and_its_place),
        cmocka_unit_test(the_gpu_agrees_with_the_cpu_to_rounding),
    };
    return RUN_ENGINE_TESTS(tests, count, arguments);
}
