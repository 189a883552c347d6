/* gpumc._engine: the C API in Python's types. Everything goes in as text; _engine.pyi gives the signatures.
 */
#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <gpumc/gpumc.h>
#include <time.h>

static const char BOOK[] = "gpumc.book";

/* Looking for signals takes the GIL, which another thread may be slow to give up. */
static const double BETWEEN_SIGNAL_CHECKS = 0.05;

static PyObject *text_object(const char *text) {
    return text ? PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "surrogateescape")
                : Py_NewRef(Py_None);
}

static PyObject *message_object(const char *text) {
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "replace");
}

/* Raises the library's last error, unless Python has one of its own, such as KeyboardInterrupt. */
static PyObject *raise_error(gpumc_status status) {
    if (PyErr_Occurred())
        return nullptr;
    PyObject *message = message_object(gpumc_error());
    PyObject *errors = message ? PyImport_ImportModule("gpumc._errors") : nullptr;
    PyObject *type = errors
                         ? PyObject_GetAttrString(errors, status == GPUMC_INVALID ? "InputError" : "RunError")
                         : nullptr;
    if (type)
        PyErr_SetObject(type, message);
    Py_XDECREF(type);
    Py_XDECREF(errors);
    Py_XDECREF(message);
    return nullptr;
}

/* The escapes let names and ids that are not UTF-8 through. Returns the bytes that own `text`. */
static PyObject *encode_text(PyObject *string, char **text) {
    PyObject *bytes = PyUnicode_AsEncodedString(string, "utf-8", "surrogateescape");
    if (bytes && PyBytes_AsStringAndSize(bytes, text, nullptr) != 0)
        Py_CLEAR(bytes);
    return bytes;
}

/* Calls `set` with each name and text of a dict. Returns 0 after raising. */
static int set_all(PyObject *texts, gpumc_status (*set)(void *, const char *, const char *), void *target) {
    PyObject *key, *value;
    for (Py_ssize_t at = 0; PyDict_Next(texts, &at, &key, &value);) {
        char *name = nullptr, *text = nullptr;
        PyObject *name_bytes = encode_text(key, &name),
                 *text_bytes = name_bytes ? encode_text(value, &text) : nullptr;
        gpumc_status status = text_bytes ? set(target, name, text) : GPUMC_INVALID;
        Py_XDECREF(name_bytes);
        Py_XDECREF(text_bytes);
        if (status != GPUMC_OK) {
            raise_error(status);
            return 0;
        }
    }
    return 1;
}

/* ---- Books ---- */

static void free_book(PyObject *capsule) {
    gpumc_book_free(PyCapsule_GetPointer(capsule, BOOK));
}

static int to_book(PyObject *capsule, void *book) {
    return (*(gpumc_book **)book = PyCapsule_GetPointer(capsule, BOOK)) != nullptr;
}

static PyObject *new_book(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    gpumc_book *book = gpumc_book_new();
    PyObject *capsule = book ? PyCapsule_New(book, BOOK, free_book) : PyErr_NoMemory();
    if (!capsule)
        gpumc_book_free(book);
    return capsule;
}

static gpumc_status set_cell(void *book, const char *column, const char *text) {
    return gpumc_book_set(book, column, text);
}

static PyObject *add_trade(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gpumc_book *book;
    PyObject *cells;
    if (!PyArg_ParseTuple(arguments, "O&O!", to_book, &book, &PyDict_Type, &cells))
        return nullptr;
    gpumc_status status = gpumc_book_add(book, nullptr);
    if (status != GPUMC_OK)
        return raise_error(status);
    return set_all(cells, set_cell, book) ? Py_NewRef(Py_None) : nullptr;
}

static PyObject *read_book(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gpumc_book *book;
    const char *name, *sheet, *content = nullptr;
    Py_ssize_t size = 0;
    if (!PyArg_ParseTuple(arguments, "O&yz|y#", to_book, &book, &name, &sheet, &content, &size))
        return nullptr;
    PyThreadState *thread = PyEval_SaveThread();
    FILE *file = content ? fmemopen((void *)content, (size_t)size, "r") : fopen(name, "rbe");
    gpumc_status status = file ? gpumc_book_read(book, file, name, sheet) : GPUMC_FAILED;
    int opened = file != nullptr;
    if (opened)
        fclose(file);
    PyEval_RestoreThread(thread);
    if (!opened)
        return PyErr_SetFromErrnoWithFilename(PyExc_OSError, name);
    return status == GPUMC_OK ? Py_NewRef(Py_None) : raise_error(status);
}

static PyObject *cell_text(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gpumc_book *book;
    Py_ssize_t row;
    const char *column;
    if (!PyArg_ParseTuple(arguments, "O&ny", to_book, &book, &row, &column))
        return nullptr;
    return text_object(gpumc_book_text(book, (size_t)row, column));
}

/* ---- Runs, which let go of the GIL ---- */

typedef struct {
    gpumc_options *options;
    PyThreadState *thread;
    double next_check;
    int stopped;
} run;

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int check_signals(const gpumc_progress *Py_UNUSED(progress), void *context) {
    run *self = context;
    if (!self->stopped && now() >= self->next_check) {
        PyEval_RestoreThread(self->thread);
        self->stopped = PyErr_CheckSignals() != 0;
        self->thread = PyEval_SaveThread();
        self->next_check = now() + BETWEEN_SIGNAL_CHECKS;
    }
    return self->stopped;
}

static gpumc_status set_option(void *options, const char *name, const char *text) {
    /* Loading a market fits its surfaces, which other threads need not wait for. */
    PyThreadState *thread = strcmp(name, "market") == 0 ? PyEval_SaveThread() : nullptr;
    gpumc_status status = gpumc_options_set(options, name, text);
    if (thread)
        PyEval_RestoreThread(thread);
    return status;
}

/* Returns 0 after raising. */
static int begin_run(run *self, PyObject *options) {
    *self = (run){.options = gpumc_options_new(), .next_check = now() + BETWEEN_SIGNAL_CHECKS};
    if (!self->options)
        PyErr_NoMemory();
    if (!self->options || !set_all(options, set_option, self->options)) {
        gpumc_options_free(self->options);
        return 0;
    }
    gpumc_options_set_progress(self->options, check_signals, self);
    self->thread = PyEval_SaveThread();
    return 1;
}

/* Returns 0 after raising, if there is nothing to return or a signal handler has raised. */
static int end_run(run *self, gpumc_status status, int has_result) {
    PyEval_RestoreThread(self->thread);
    if (!has_result)
        raise_error(status);
    gpumc_options_free(self->options);
    return has_result && !self->stopped;
}

/* A tuple of `count` items, or nullptr if making one raised. */
static PyObject *tuple_of(size_t count, PyObject *(*item)(const void *, size_t), const void *source) {
    PyObject *tuple = PyTuple_New((Py_ssize_t)count);
    for (size_t i = 0; tuple && i < count; i++) {
        PyObject *made = item(source, i);
        if (made)
            PyTuple_SET_ITEM(tuple, (Py_ssize_t)i, made);
        else
            Py_CLEAR(tuple);
    }
    return tuple;
}

static PyObject *number_at(const void *numbers, size_t i) {
    return PyFloat_FromDouble(((const double *)numbers)[i]);
}

static PyObject *text_at(const void *texts, size_t i) {
    return text_object(((const char *const *)texts)[i]);
}

static PyObject *greek_at(const void *greeks, size_t i) {
    const gpumc_greek *greek = (const gpumc_greek *)greeks + i;
    if (!greek->is_list)
        return Py_BuildValue("sdd", greek->name, greek->values[0], greek->std_errors[0]);
    return Py_BuildValue("sNN", greek->name, tuple_of(greek->count, number_at, greek->values),
                         tuple_of(greek->count, number_at, greek->std_errors));
}

static PyObject *result_object(const gpumc_result *result) {
    return Py_BuildValue("NdddKIssN", message_object(result->message ? result->message : ""), result->price,
                         result->std_error, result->bias, (unsigned long long)result->paths, result->steps,
                         result->sampler, result->precision,
                         tuple_of(result->greek_count, greek_at, result->greeks));
}

static PyObject *row_at(const void *results, size_t row) {
    return result_object(gpumc_results_row(results, row));
}

static PyObject *price(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gpumc_book *book;
    PyObject *options;
    run job;
    if (!PyArg_ParseTuple(arguments, "O&O!", to_book, &book, &PyDict_Type, &options) ||
        !begin_run(&job, options))
        return nullptr;
    gpumc_results *results;
    gpumc_status status = gpumc_price(book, job.options, &results);
    PyObject *priced = nullptr;
    if (end_run(&job, status, results != nullptr)) {
        const gpumc_summary *summary = gpumc_results_summary(results);
        PyObject *error = message_object(status == GPUMC_OK ? "" : gpumc_error());
        priced =
            Py_BuildValue("iNNNNNKdNn", status, error, tuple_of(gpumc_book_size(book), row_at, results),
                          result_object(&summary->total),
                          tuple_of(summary->underlying_count, text_at, summary->underlyings),
                          text_object(summary->device), (unsigned long long)summary->seed, summary->seconds,
                          message_object(summary->notes), (Py_ssize_t)summary->omitted_count);
    }
    gpumc_results_free(results);
    return priced;
}

static PyObject *bytes_of(const double *numbers, size_t count) {
    return PyBytes_FromStringAndSize((const char *)numbers, (Py_ssize_t)(count * sizeof *numbers));
}

static PyObject *simulate(PyObject *Py_UNUSED(module), PyObject *arguments) {
    gpumc_book *book;
    PyObject *options;
    unsigned long long first;
    Py_ssize_t count;
    run job;
    if (!PyArg_ParseTuple(arguments, "O&O!Kn", to_book, &book, &PyDict_Type, &options, &first, &count) ||
        !begin_run(&job, options))
        return nullptr;
    gpumc_paths *paths = nullptr;
    gpumc_status status = gpumc_simulate(book, 0, job.options, first, (size_t)count, &paths);
    PyObject *simulated = nullptr;
    if (end_run(&job, status, status == GPUMC_OK))
        simulated =
            Py_BuildValue("nNNN", (Py_ssize_t)paths->asset_count, bytes_of(paths->times, paths->time_count),
                          bytes_of(paths->prices, paths->path_count * paths->time_count * paths->asset_count),
                          bytes_of(paths->payoffs, paths->path_count));
    gpumc_paths_free(paths);
    return simulated;
}

static PyObject *pi(PyObject *Py_UNUSED(module), PyObject *arguments) {
    const char *method;
    PyObject *options;
    run job;
    if (!PyArg_ParseTuple(arguments, "sO!", &method, &PyDict_Type, &options) || !begin_run(&job, options))
        return nullptr;
    gpumc_pi_result result;
    gpumc_status status = gpumc_pi(method, job.options, &result);
    if (!end_run(&job, status, status == GPUMC_OK))
        return nullptr;
    return Py_BuildValue("ddKds", result.estimate, result.std_error, (unsigned long long)result.samples,
                         result.seconds, result.device);
}

/* ---- The library's facts ---- */

static PyObject *device_at(const void *Py_UNUSED(source), size_t place) {
    gpumc_device device;
    gpumc_status status = gpumc_device_describe(place ? (int)place - 1 : GPUMC_CPU, &device);
    if (status != GPUMC_OK)
        return raise_error(status);
    return Py_BuildValue("ssiK", device.name, device.architecture, device.processors,
                         (unsigned long long)device.memory_bytes);
}

static PyObject *devices(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    PyThreadState *thread = PyEval_SaveThread();
    int gpus = gpumc_gpu_count();
    PyEval_RestoreThread(thread);
    return tuple_of((size_t)gpus + 1, device_at, nullptr);
}

static PyObject *name_at(const void *names, size_t i) {
    return text_object(((const gpumc_name *)names)[i].name);
}

static PyObject *option_names(PyObject *Py_UNUSED(module), PyObject *Py_UNUSED(arguments)) {
    size_t count = 0;
    while (gpumc_option_names()[count].name)
        count++;
    return tuple_of(count, name_at, gpumc_option_names());
}

static PyMethodDef methods[] = {
    {"new_book", new_book, METH_NOARGS, nullptr},
    {"add_trade", add_trade, METH_VARARGS, nullptr},
    {"read_book", read_book, METH_VARARGS, nullptr},
    {"cell_text", cell_text, METH_VARARGS, nullptr},
    {"price", price, METH_VARARGS, nullptr},
    {"simulate", simulate, METH_VARARGS, nullptr},
    {"pi", pi, METH_VARARGS, nullptr},
    {"devices", devices, METH_NOARGS, nullptr},
    {"option_names", option_names, METH_NOARGS, nullptr},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "gpumc._engine", .m_methods = methods};

// NOLINTNEXTLINE(misc-use-internal-linkage): Python looks it up by name
PyMODINIT_FUNC PyInit__engine(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddStringConstant(module, "VERSION", gpumc_version()) ||
                   PyModule_AddStringConstant(module, "BACKEND", gpumc_backend()) ||
                   PyModule_AddIntConstant(module, "MISSED_TOLERANCE", GPUMC_MISSED_TOLERANCE)))
        Py_CLEAR(module);
    return module;
}
