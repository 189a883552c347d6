/* Prints the product's times beside its peers', as Markdown.
 *
 * usage: gpumc_bench            every table
 *        gpumc_bench JOB...     those jobs alone; see timed_job.h */
#include "baselines.h"
#include "timed_job.h"

#include <math.h>
#include <string.h>

#define RANGE                                                                                                \
    "payoff=range,spot=1 1,vol=0.1 0.1,correlation=0.5,rate=0.05,maturity=1,lower=0.9,upper=1.1,cash=1"
#define EULER RANGE ",scheme=euler,steps=100,plain"
#define CALL ",type=call,strike=100,rate=0.05,maturity=1"
#define FLAT ",spot=100,vol=0.2"
#define HESTON ",model=heston,spot=100,v0=0.04,theta=0.04,kappa=1.5,xi=0.5,rho=-0.7"
#define MERTON FLAT ",model=merton,jump_rate=0.5,jump_mean=-0.1,jump_vol=0.15"
#define FIVE ",spot=100 100 100 100 100,vol=0.2 0.2 0.2 0.2 0.2,correlation=0.5"
#define FOUR_TIMES(text) text " " text " " text " " text
#define TWENTY                                                                                               \
    ",spot=" FOUR_TIMES("90 95 100 105 110") ",vol=" FOUR_TIMES("0.15 0.2 0.25 0.3 0.35") ",correlation=0.3"
#define ASIAN "payoff=asian,fixings=100" CALL
#define BARRIER "payoff=barrier,barrier=90,barrier_type=down-out,fixings=100" CALL
#define SINGLE ",plain,paths=9.6e6,precision=single"

#if defined(BASELINES_HAVE_CURAND)
#define CURAND(name) baseline_##name
#else
#define CURAND(name) nullptr
#endif

typedef struct {
    const char *title, *job;
    baseline (*peer)(uint64_t);
} row;

static const row raw_rows[] = {
    {"Range, single; textbook cuRAND", EULER SINGLE, CURAND(range_textbook)},
    {"Range, single; tuned cuRAND", EULER SINGLE, CURAND(range_tuned)},
    {"Range, double", EULER ",paths=9.6e6,precision=double", CURAND(range_tuned_double)},
    {"Range, single, `--sampler vendor`", EULER SINGLE ",sampler=vendor", nullptr},
    {"Asian, single", ASIAN FLAT SINGLE, CURAND(asian)},
    {"Barrier, single", BARRIER FLAT SINGLE, CURAND(barrier)},
    {"Heston QE, single", "payoff=european,steps=100" CALL HESTON SINGLE, CURAND(heston_qe)},
    {"Pi, 2^32 points", "pi=random,paths=4294967296", CURAND(pi_random)},
    {"Pi, 1e9 midpoints, double", "pi=midpoint,paths=1e9", CURAND(pi_midpoint)},
};

/* Each job starts with its tolerance. */
static const row tolerance_rows[] = {
    {"Asian, 100 fixings, to 1e-5", "tol=1e-5," ASIAN FLAT, nullptr},
    {"Down-and-out, 100 dates, to 1e-3", "tol=1e-3," BARRIER FLAT, nullptr},
    {"Basket of 5, to 1e-5", "tol=1e-5,payoff=basket,weights=0.2 0.2 0.2 0.2 0.2" CALL FIVE, nullptr},
    {"Range, to 1e-6", "tol=1e-6," RANGE, nullptr},
    {"Basket of 20, to 1e-4",
     "tol=1e-4,payoff=basket,weights=" FOUR_TIMES("0.05 0.05 0.05 0.05 0.05") CALL TWENTY, nullptr},
    {"Best of 5, to 1e-4", "tol=1e-4,payoff=best-of" CALL FIVE, nullptr},
    {"Best of 20, to 1e-3", "tol=1e-3,payoff=best-of" CALL TWENTY, nullptr},
    {"Spread, to 1e-6", "tol=1e-6,payoff=spread,spot=200 95,vol=0.2 0.3,correlation=0.6" CALL, nullptr},
    {"Digital far out of the money, to 0.01%", "rel_tol=1e-4,payoff=digital,cash=1,spot=45,vol=0.2" CALL,
     nullptr},
    {"Lookback, 250 dates, to 1e-3",
     "tol=1e-3,payoff=lookback,type=put,fixings=250,rate=0.05,maturity=1" FLAT, nullptr},
    {"Up-and-out, watched always, to 1e-6",
     "tol=1e-6,payoff=barrier,barrier=130,barrier_type=up-out" CALL FLAT, nullptr},
    {"Heston call, to 1e-3", "tol=1e-3,payoff=european" CALL HESTON, nullptr},
    {"Heston Asian, 100 fixings, to 1e-3", "tol=1e-3," ASIAN HESTON, nullptr},
    {"Heston down-and-out, 100 dates, to 2e-3", "tol=2e-3," BARRIER HESTON, nullptr},
    {"Merton call, to 1e-4", "tol=1e-4,payoff=european" CALL MERTON, nullptr},
    {"Merton Asian, 100 fixings, to 1e-3", "tol=1e-3," ASIAN MERTON, nullptr},
};

static const row book_rows[] = {
    {"10,000 trades of 65,536 paths", "book=10000,paths=65536", nullptr},
    {"100 such trades of 8,388,608 paths", "book=100,paths=8388608", nullptr},
    {"10,000 trades, default tolerance", "book=10000", nullptr},
    {"The same with Greeks", "book=10000,greeks", nullptr},
};

static const row cpu_rows[] = {
    {"Range, 1e6 paths, one thread", EULER ",paths=1e6,precision=single,threads=1", baseline_range_cpu},
    {"The same in double", EULER ",paths=1e6,precision=double,threads=1", nullptr},
    {"One European, default settings", "payoff=european" CALL FLAT, nullptr},
};

static timing time_on(const char *job, const char *more) {
    char text[8192];
    snprintf(text, sizeof text, "%s,%s", job, more);
    return time_job(text);
}

static void print_beside_peers(const char *heading, const row *rows, size_t count, const char *device) {
    printf("\n| %s | gpumc, ms | Peer, ms | Speed-up | Result | Peer's |\n|---|---|---|---|---|---|\n",
           heading);
    for (const row *r = rows; r < rows + count; r++) {
        const timing own = time_on(r->job, device);
        const baseline peer = r->peer ? r->peer(own.paths) : (baseline){.failure = ""};
        const double peer_ms = peer.setup_ms + peer.kernel_ms;
        printf("| %s | %.3g | ", r->title, own.milliseconds);
        if (peer.failure)
            printf("%s | | %.8g ± %.2g | |\n", peer.failure, own.value, own.std_error);
        else
            printf("%.3g + %.2g | %.2f | %.8g ± %.2g | %.8g |\n", peer.kernel_ms, peer.setup_ms,
                   peer_ms / own.milliseconds, own.value, own.std_error, peer.value);
    }
}

/* Plain sampling would need too long, so its time is scaled up from a short run. */
static void print_gains(const row *rows, size_t count) {
    printf("\n| To a tolerance | ms | Paths | Method | Result | Bias | Gain over `--plain` "
           "|\n|---|---|---|---|---|---|---|\n");
    for (const row *r = rows; r < rows + count; r++) {
        const timing own = time_on(r->job, "device=gpu");
        char plain_job[128];
        snprintf(plain_job, sizeof plain_job, "plain,paths=3e7,precision=single,device=gpu,steps=%u",
                 own.steps);
        const timing plain = time_on(strchr(r->job, ',') + 1, plain_job);
        const double gain = plain.milliseconds * pow(plain.std_error / own.std_error, 2) / own.milliseconds;
        printf("| %s | %.3g | %.2g | %s, %u steps | %.9g ± %.2g | %.1g | %.2g |\n", r->title,
               own.milliseconds, (double)own.paths, own.precision, own.steps, own.value, own.std_error,
               own.bias, gain);
    }
}

#define COUNT(rows) (sizeof(rows) / sizeof *(rows))

int main(int argc, char **argv) {
    setvbuf(stdout, nullptr, _IOLBF, 0);
    for (int i = 1; i < argc; i++) {
        const timing own = time_job(argv[i]);
        printf("%.4f ms  %.10g ± %.2g  bias %.2g  %.3g paths  %s  %u steps\n", own.milliseconds, own.value,
               own.std_error, own.bias, (double)own.paths, own.precision, own.steps);
    }
    if (argc > 1)
        return 0;
    if (gpumc_gpu_count() > 0) {
        print_beside_peers("9.6e6 plain paths of 100 steps", raw_rows, COUNT(raw_rows), "device=gpu");
        print_gains(tolerance_rows, COUNT(tolerance_rows));
        print_beside_peers("Books", book_rows, COUNT(book_rows), "device=gpu");
    }
    print_beside_peers("On the CPU", cpu_rows, COUNT(cpu_rows), "device=cpu");
    return 0;
}
