#include "roll_call.h"
#include "command/messages.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

enum { MESSAGE_BYTES = 4096, STATUS_BITS = 8 };

static int rank, size;
static char *complaints;
static size_t complaint_bytes;
static FILE *complaint_stream;

void roll_call_start(void) {
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (rank == 0)
        return;
    allocated(freopen("/dev/null", "w", stdout));
    complaint_stream = allocated(open_memstream(&complaints, &complaint_bytes));
    divert_complaints(complaint_stream);
}

/* Rank 0 has printed its own. */
static void pass_on_complaint(int from) {
    char message[MESSAGE_BYTES] = "";
    if (rank == from && fflush(complaint_stream) == 0)
        snprintf(message, sizeof message, "%s",
                 complaints + (complaint_bytes < sizeof message ? 0 : complaint_bytes - sizeof message + 1));
    MPI_Bcast(message, sizeof message, MPI_CHAR, from, MPI_COMM_WORLD);
    if (rank == 0)
        complain(0, "rank %d: %s", from, *message ? message : "it stopped early");
}

static int answer(step next, uint64_t detail, int status) {
    /* The most of a number and of its negative show whether it is the same everywhere. */
    enum { FAILURE, STEP, MINUS_STEP, DETAIL, MINUS_DETAIL, ANSWERS };
    int64_t brief = (int64_t)(detail & INT64_MAX);
    int64_t most[ANSWERS] = {status ? (int64_t)(size - rank) << STATUS_BITS | status : 0, next,
                             -(int64_t)next, brief, -brief};
    MPI_Allreduce(MPI_IN_PLACE, most, ANSWERS, MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
    if (most[FAILURE]) {
        int first = size - (int)(most[FAILURE] >> STATUS_BITS);
        if (first != 0)
            pass_on_complaint(first);
        return (int)(most[FAILURE] & ((1 << STATUS_BITS) - 1));
    }
    if (most[STEP] != -most[MINUS_STEP] || most[DETAIL] != -most[MINUS_DETAIL])
        return complain(EXIT_USAGE, "the ranks were not given the same command, flags and files");
    return next == STEP_LEAVE ? EXIT_SUCCESS : -1;
}

int roll_call(step next, uint64_t detail) {
    return answer(next, detail, EXIT_SUCCESS);
}

int roll_call_leave(int status) {
    return answer(STEP_LEAVE, 0, status);
}
