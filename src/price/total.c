#include "price/total.h"

#include "error.h"

#include <jansson.h>
#include <string.h>

static void *grown(book_total *total, const void *list, size_t size) {
    void *larger = mc_arena_take(&total->pool, total->capacity, size);
    return larger && list ? memcpy(larger, list, total->underlying_count * size) : larger;
}

static gpumc_status grow(book_total *total) {
    total->capacity = 2 * total->capacity + 4;
    bool fits = (total->underlyings = grown(total, total->underlyings, sizeof(char *))) != nullptr;
    for (greek *g = total->greeks; g < total->greeks + total->greek_count; g++)
        if (g->by_asset)
            fits &= (g->figures = grown(total, g->figures, sizeof(figure))) != nullptr;
    return fits ? GPUMC_OK : mc_out_of_memory();
}

static gpumc_status find_underlying(book_total *total, const char *name, size_t *place) {
    const json_t *known = json_object_get(total->places, name);
    *place = known ? (size_t)json_integer_value(known) : total->underlying_count;
    if (known)
        return GPUMC_OK;
    if (*place == total->capacity)
        TRY(grow(total));
    total->places = total->places ? total->places : json_object();
    if (json_object_set_new_nocheck(total->places, name, json_integer((json_int_t)*place)) != 0)
        return mc_out_of_memory();
    total->underlyings[total->underlying_count++] = name;
    return GPUMC_OK;
}

static greek *find_greek(book_total *total, const greek *like) {
    greek *g = total->greeks;
    while (g < total->greeks + total->greek_count && strcmp(g->name, like->name) != 0)
        g++;
    if (g < total->greeks + total->greek_count)
        return g;
    *g = *like;
    g->figures = ARENA_NEW(&total->pool, figure, like->by_asset ? total->capacity : 1);
    total->greek_count += g->figures != nullptr;
    return g->figures ? g : nullptr;
}

/* Assets with no name have nothing to be summed by, and nor have pairs and expiries. */
static gpumc_status add_greek(book_total *total, const contract *trade, const greek *own) {
    if (own->is_list && !(own->by_asset && trade->assets->name))
        return GPUMC_OK;
    greek *sum = find_greek(total, own);
    if (!sum)
        return mc_out_of_memory();
    for (size_t i = 0; i < own->count; i++) {
        size_t place = 0;
        if (own->by_asset)
            TRY(find_underlying(total, trade->assets[i].name, &place));
        mc_estimate_add(&sum->figures[place].value, trade->quantity, &own->figures[i].value);
    }
    return GPUMC_OK;
}

gpumc_status mc_total_add(book_total *total, const pricing *p, const figure *price, double bias) {
    mc_estimate_add(&total->price, p->trade.quantity, &price->value);
    total->bias += fabs(p->trade.quantity) * bias;
    total->paths += p->main.sums.paths;
    total->trades++;
    total->trades_with_greeks += p->greek_count > 0;
    for (size_t g = 0; g < p->greek_count; g++)
        TRY(add_greek(total, &p->trade, &p->greeks[g]));
    return GPUMC_OK;
}

gpumc_status mc_total_report(book_total *total, gpumc_results *results) {
    gpumc_summary *summary = &results->summary;
    summary->omitted_count = results->count - total->trades;
    if (summary->omitted_count && !total->trades)
        return GPUMC_OK; /* the total stays NaN */
    summary->total.price = total->price.mean;
    summary->total.std_error = mc_estimate_error(&total->price);
    summary->total.bias = total->bias;
    summary->total.paths = total->paths;
    /* After an interruption some trades have a price and no Greeks yet. */
    if (total->trades_with_greeks < total->trades)
        return GPUMC_OK;
    const char **names = ARENA_NEW(&results->pool, const char *, total->underlying_count);
    for (size_t i = 0; names && i < total->underlying_count; i++)
        if (!(names[i] =
                  mc_arena_copy(&results->pool, total->underlyings[i], strlen(total->underlyings[i]) + 1)))
            names = nullptr;
    if (!names)
        return mc_out_of_memory();
    summary->underlyings = names;
    summary->underlying_count = total->underlying_count;
    for (greek *g = total->greeks; g < total->greeks + total->greek_count; g++) {
        g->count = g->by_asset ? total->underlying_count : 1;
        for (size_t i = 0; i < g->count; i++)
            g->figures[i].error = mc_estimate_error(&g->figures[i].value);
    }
    return mc_results_put_greeks(results, &summary->total, total->greeks, total->greek_count, 1);
}

void mc_total_free(book_total *total) {
    json_decref(total->places);
    mc_arena_free(&total->pool);
}
