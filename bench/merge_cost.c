/* Times the sum that the command's ranks merge with. usage: mpirun -n N merge_cost [--reduce mpi|nvshmem] */
#include "command/messages.h"
#include "command/progress.h"
#include "command/team.h"
#include "team/ranks.h"

#include <stdlib.h>

/* A slice ends in two sums: the ranks' news, and then the totals of each job in it. */
enum { NEWS_WORDS = 4, JOB_WORDS = 109, REPEATS = 21 };

static int rising(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static int time_merge(const gpumc_team *team, size_t jobs) {
    size_t count = jobs * JOB_WORDS;
    uint64_t *words = allocated(malloc(count * sizeof *words)), news[NEWS_WORDS] = {0},
             size = (uint64_t)team->size;
    double seconds[REPEATS];
    bool right = true;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        for (size_t i = 0; i < count; i++)
            words[i] = i + (uint64_t)team->rank;
        team->sum(news, NEWS_WORDS, team->context); /* so that all start together */
        double started = seconds_now();
        team->sum(news, NEWS_WORDS, team->context);
        team->sum(words, count, team->context);
        seconds[repeat] = seconds_now() - started;
        for (size_t i = 0; i < count; i++)
            right &= words[i] == i * size + size * (size - 1) / 2;
    }
    free(words);
    qsort(seconds, REPEATS, sizeof *seconds, rising);
    printf("%d,%zu,%.1f\n", team->size, jobs, 1e6 * seconds[REPEATS / 2]);
    return right ? EXIT_SUCCESS : complain(EXIT_FAILURE, "a sum is wrong");
}

int main(int argc, char **argv) {
    const command self = {.name = "merge_cost", .options = (const char *const[]){"device", nullptr}};
    arguments given = {0};
    gpumc_options *options = nullptr;
    int status = team_start();
    if (!status)
        status = arguments_parse(&self, argc, (const char **)argv, &given);
    if (!status)
        status = arguments_options(&given, nullptr, &options);
    if (!status && !team_ranks()->sum)
        status = complain(EXIT_USAGE, "start this with mpirun");
    if (!status)
        puts("ranks,jobs,microseconds");
    for (size_t jobs = 1; !status && jobs <= 10000; jobs *= 100)
        status = time_merge(team_ranks(), jobs);
    fflush(stdout);
    gpumc_options_free(options);
    arguments_free(&given);
    return team_finish(status);
}
