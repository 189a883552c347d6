/* A worst-of autocall on a notional of 1, with coupons and a knock-in put. No two steps of one date are
 * multiplied together, so that they can be spread out; see above(). */
#ifndef GPUMC_AUTOCALL_H
#define GPUMC_AUTOCALL_H

#include "kernels/payoffs/script.h"

typedef struct {
    real autocall_level, coupon, coupon_level, knock_in_level, put_strike, memory, knock_in_early;
} autocall_parameters;

typedef struct {
    real alive;
    real safe; /* alive, and not knocked in */
    real owed; /* missed coupons, and after the last fixing all that is due */
} autocall_state;

GPU_FUNCTION autocall_state autocall_begin(autocall_parameters p) {
    (void)p;
    const autocall_state s = {1, 1, 0};
    return s;
}

GPU_FUNCTION real autocall_on_date(autocall_parameters p, autocall_state *s, fixing now) {
    const real called = above(now, now.worst, p.autocall_level);
    const real earns = above(now, now.worst, p.coupon_level), coupons = s->owed + s->alive * p.coupon;
    if (now.last) {
        const real top = real_min(p.autocall_level, p.put_strike), under_top = 1 - above(now, now.worst, top);
        const real knocks_in = 1 - above(now, now.worst, real_min(p.knock_in_level, top));
        const real exposed = (s->alive - s->safe) * under_top + s->safe * knocks_in;
        s->owed = earns * coupons + s->alive - exposed * (1 - now.worst * real_reciprocal(p.put_strike));
        return 0;
    }
    const real cash = earns * coupons + called * s->alive;
    const real watched = p.knock_in_early * real_min(p.knock_in_level, p.autocall_level);
    s->owed = p.memory * coupons * (1 - above(now, now.worst, real_min(p.coupon_level, p.autocall_level)));
    s->safe *= above(now, now.worst, watched) - called;
    s->alive *= 1 - called;
    return cash;
}

GPU_FUNCTION real autocall_at_maturity(autocall_parameters p, const autocall_state *s) {
    (void)p;
    return s->owed;
}

#define SCRIPT(name) autocall_##name
#include "kernels/payoffs/script_hooks.h"

#endif
