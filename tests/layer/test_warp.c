/* Votes, shuffles and reductions, for whole and partial warps of any size. */
#include "harness.h"

enum { MAX_THREADS = 200, SHUFFLE_KINDS = 4, REDUCTION_KINDS = 3 };

static const gpu_dim3 block_sizes[] = {{1, 1, 1},  {31, 1, 1}, {33, 1, 1}, {64, 1, 1},
                                       {97, 1, 1}, {5, 8, 5},  {16, 8, 1}};

static const gpu_dim3 *const block_sizes_end = block_sizes + sizeof block_sizes / sizeof *block_sizes;

static uint32_t count_threads(gpu_dim3 size) {
    return size.x * size.y * size.z;
}

static uint32_t get_warp_size(void) {
    gpu_device_info info;
    succeed(gpu_device_describe(0, &info));
    return (uint32_t)info.warp_size;
}

/* Distinct for each rank, in no order, and of both signs. */
GPU_HOST_FUNCTION int32_t make_input(uint32_t rank) {
    return (int32_t)((rank * 73 + 40) % 211) - 100;
}

typedef struct {
    uint64_t ballot;
    uint32_t warp_size, warp, lane, lane_count, set_count, lower_count;
    bool any, all, any_of_none, all_of_all;
} vote_result;

GPU_KERNEL vote(vote_result *results) {
    vote_result *result = &results[gpu_get_thread_rank()];
    const bool predicate = make_input(gpu_get_thread_rank()) > 0;
    result->warp_size = gpu_get_warp_size();
    result->warp = gpu_get_warp_index();
    result->lane = gpu_get_lane_index();
    result->lane_count = gpu_get_lane_count();
    result->ballot = gpu_ballot(predicate);
    result->set_count = gpu_count_lanes(result->ballot);
    result->lower_count = gpu_count_lower_lanes(result->ballot);
    result->any = gpu_vote_any(predicate);
    result->all = gpu_vote_all(predicate);
    result->any_of_none = gpu_vote_any(false);
    result->all_of_all = gpu_vote_all(true);
}

TEST(votes_cover_exactly_the_lanes_of_the_warp) {
    const uint32_t width = get_warp_size();
    for (const gpu_dim3 *size = block_sizes; size < block_sizes_end; size++) {
        vote_result results[MAX_THREADS], *output = (vote_result *)device_zeros(sizeof results);
        succeed(gpu_launch_3d(vote, gpu_make_dim3(1, 1, 1), *size, 0, NULL, output));
        fetch_and_free(results, output, sizeof results);
        for (uint32_t rank = 0; rank < count_threads(*size); rank++) {
            const uint32_t first = rank / width * width;
            uint32_t lane_count = 0, set_count = 0, lower_count = 0;
            uint64_t ballot = 0;
            for (; lane_count < width && first + lane_count < count_threads(*size); lane_count++) {
                const bool predicate = make_input(first + lane_count) > 0;
                ballot |= (uint64_t)predicate << lane_count;
                set_count += predicate;
                lower_count += predicate && first + lane_count < rank;
            }
            const vote_result *result = &results[rank];
            assert_int_equal(result->warp_size, width);
            assert_int_equal(result->warp, rank / width);
            assert_int_equal(result->lane, rank % width);
            assert_int_equal(result->lane_count, lane_count);
            assert_int_equal(result->ballot, ballot);
            assert_int_equal(result->set_count, set_count);
            assert_int_equal(result->lower_count, lower_count);
            assert_int_equal(result->any, set_count > 0);
            assert_int_equal(result->all, set_count == lane_count);
            assert_true(result->all_of_all && !result->any_of_none);
        }
    }
}

/* Every input, sum and extreme is exact in a double. */
typedef struct {
    double shuffled[SHUFFLE_KINDS], warp[REDUCTION_KINDS], block[REDUCTION_KINDS];
} exchange_result;

static void assert_reductions(const double *found, uint32_t first, uint32_t end, double offset,
                              double scale) {
    double sum = 0, minimum = INFINITY, maximum = -INFINITY;
    for (uint32_t rank = first; rank < end; rank++) {
        const double value = (make_input(rank) + offset) * scale;
        sum += value;
        minimum = fmin(minimum, value);
        maximum = fmax(maximum, value);
    }
    assert_true(found[0] == sum);
    assert_true(found[1] == minimum);
    assert_true(found[2] == maximum);
}

static void assert_exchanges(const exchange_result *results, uint32_t thread_count, double offset,
                             double scale) {
    const uint32_t width = get_warp_size();
    for (uint32_t rank = 0; rank < thread_count; rank++) {
        const uint32_t lane = rank % width, first = rank - lane;
        const uint32_t end = first + width < thread_count ? first + width : thread_count;
        const uint32_t sources[SHUFFLE_KINDS] = {width - 1 - lane, lane + 3, lane - 5, lane ^ 33};
        for (int kind = 0; kind < SHUFFLE_KINDS; kind++) {
            const uint32_t source = sources[kind] < end - first ? first + sources[kind] : rank;
            assert_true(results[rank].shuffled[kind] == (make_input(source) + offset) * scale);
        }
        assert_reductions(results[rank].warp, first, end, offset, scale);
    }
    assert_reductions(results[0].block, 0, thread_count, offset, scale);
}

/* `offset` and `scale` fit the inputs to the type, and fill both halves of a 64-bit one. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `type` is a type */
#define DEFINE_EXCHANGE_TEST(suffix, type, offset, scale)                                                    \
    GPU_KERNEL exchange_##suffix(exchange_result *results) {                                                 \
        exchange_result *result = &results[gpu_get_thread_rank()];                                           \
        const type value = (type)(make_input(gpu_get_thread_rank()) + (offset)) * (type)(scale);             \
        result->shuffled[0] =                                                                                \
            (double)gpu_shuffle_##suffix(value, gpu_get_warp_size() - 1 - gpu_get_lane_index());             \
        result->shuffled[1] = (double)gpu_shuffle_down_##suffix(value, 3);                                   \
        result->shuffled[2] = (double)gpu_shuffle_up_##suffix(value, 5);                                     \
        result->shuffled[3] = (double)gpu_shuffle_xor_##suffix(value, 33);                                   \
        result->warp[0] = (double)gpu_warp_sum_##suffix(value);                                              \
        result->warp[1] = (double)gpu_warp_min_##suffix(value);                                              \
        result->warp[2] = (double)gpu_warp_max_##suffix(value);                                              \
        result->block[0] = (double)gpu_block_sum_##suffix(value);                                            \
        result->block[1] = (double)gpu_block_min_##suffix(value);                                            \
        result->block[2] = (double)gpu_block_max_##suffix(value);                                            \
    }                                                                                                        \
    TEST(shuffles_and_reductions_of_##suffix) {                                                              \
        for (const gpu_dim3 *size = block_sizes; size < block_sizes_end; size++) {                           \
            exchange_result results[MAX_THREADS], *output = (exchange_result *)device_zeros(sizeof results); \
            succeed(gpu_launch_3d(exchange_##suffix, gpu_make_dim3(1, 1, 1), *size, 0, NULL, output));       \
            fetch_and_free(results, output, sizeof results);                                                 \
            assert_exchanges(results, count_threads(*size), offset, scale);                                  \
        }                                                                                                    \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
DEFINE_EXCHANGE_TEST(i32, int32_t, 0, 3)
DEFINE_EXCHANGE_TEST(u32, uint32_t, 101, 0x1p17)
DEFINE_EXCHANGE_TEST(i64, int64_t, 0, 0x1p33 + 1)
DEFINE_EXCHANGE_TEST(u64, uint64_t, 101, 0x1p33 + 1)
DEFINE_EXCHANGE_TEST(float, float, 0, 0.25)
DEFINE_EXCHANGE_TEST(double, double, -200, 1 + 0x1p-30)

GPU_KERNEL reduce_with_nan(double *extremes) {
    const double value = gpu_thread_index() % 3 ? (double)gpu_thread_index() : (double)NAN;
    const double minimum = gpu_block_min_double(value), maximum = gpu_block_max_float((float)value);
    if (gpu_thread_index() == 0) {
        extremes[0] = minimum;
        extremes[1] = maximum;
    }
}

TEST(min_and_max_ignore_nan) {
    double extremes[2], *output = (double *)device_zeros(sizeof extremes);
    succeed(gpu_launch(reduce_with_nan, 1, 100, NULL, output));
    fetch_and_free(extremes, output, sizeof extremes);
    assert_true(extremes[0] == 1 && extremes[1] == 98);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(votes_cover_exactly_the_lanes_of_the_warp),
        cmocka_unit_test(shuffles_and_reductions_of_i32),
        cmocka_unit_test(shuffles_and_reductions_of_u32),
        cmocka_unit_test(shuffles_and_reductions_of_i64),
        cmocka_unit_test(shuffles_and_reductions_of_u64),
        cmocka_unit_test(shuffles_and_reductions_of_float),
        cmocka_unit_test(shuffles_and_reductions_of_double),
        cmocka_unit_test(min_and_max_ignore_nan),
    };
    return RUN_ON_DEVICE(tests);
}
