/* One block of the regression on a CPU, for one instruction set. The build names it REGRESS_BLOCK. */
#define REAL_BITS 32
#include "kernels/exercise/regression.h"

void REGRESS_BLOCK(const regression *r, int phase, int date, int block) {
    _Alignas(64) union {
        measuring_room measuring;
        product_room products;
        inverting_room inverting;
        stepping_room stepping;
    } room;
    if (phase == MEASURE_NOTES) {
        measure_note(r, block, &room.measuring);
    } else if (phase == SUM_PRODUCTS) {
        sum_products(r, block, &room.products);
    } else if (phase == INVERT_PRODUCTS) {
        invert_products(r, block, &room.inverting);
    } else {
        prepare_step(r, date, block, &room.stepping);
        step_back(r, date, block, &room.stepping);
    }
}
