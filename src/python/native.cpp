// The compiled half of the package: each function of the index API, under its name less the prefix.
#include "results.hpp"

// Python.h must come first.
#include <cstring>
#include <mutex>
#include <system_error>
#include <tuple>

namespace gts_bbox::python {
namespace {

/// One call into the library, which runs without the GIL but on this thread.
class Excursion {
public:
    /// Lets signal handlers, and the caller's progress function, stop the call by raising.
    void watch(Argument<const GtsBBOptions*>& argument) {
        progress_ = argument.progress;
        argument.options.progress_data = this;
        argument.options.progress = [](std::size_t done, std::size_t total, void* self) {
            return static_cast<Excursion*>(self)->come_back(done, total);
        };
    }
    void watch(const auto&) {}

    /// No destructor takes the GIL back, because that ends a daemon thread while Python exits.
    template <class Work>
    GtsBBStatus run(Work work) {
        state_ = PyEval_SaveThread();
        try {
            const GtsBBStatus status = work();
            PyEval_RestoreThread(state_);
            return status;
        } catch (const std::system_error&) {
            PyEval_RestoreThread(state_);
            PyErr_SetString(PyExc_RuntimeError, "cannot query an index from within its own refit");
            throw Raised{};
        }
    }

private:
    int come_back(std::size_t done, std::size_t total) {
        // A quick call reports just twice, and should not wait for the GIL.
        if (++reports_ % 3 != 0) return 0;
        PyEval_RestoreThread(state_);
        if (PyErr_CheckSignals() == 0 && progress_ != Py_None && total > 0) {
            const Reference ignored(PyObject_CallFunction(
                progress_, "d", static_cast<double>(done) / static_cast<double>(total)));
        }
        const bool has_raised = PyErr_Occurred() != nullptr;
        state_ = PyEval_SaveThread();
        return has_raised ? 1 : 0;
    }

    PyThreadState* state_ = nullptr;
    PyObject* progress_ = nullptr;
    unsigned reports_ = 0;
};

void raise_unless_ok(GtsBBStatus status) {
    if (PyErr_Occurred() != nullptr) throw Raised{};
    if (status == GTS_BB_OK) return;
    PyObject* type = status == GTS_BB_ERROR_KIND     ? PyExc_TypeError
                     : status == GTS_BB_ERROR_MEMORY ? PyExc_MemoryError
                                                     : PyExc_ValueError;
    PyErr_SetString(type, std::strchr(gts_bb_last_error(), ' ') + 1);  // past the C function's name
    throw Raised{};
}

template <class T>
auto lock_for(Argument<T>& argument) {
    if constexpr (requires { argument.lock(); }) {
        return argument.lock();
    } else {
        return false;
    }
}

/// Arguments that are left out are None.
struct Given {
    PyObject* const* objects;
    Py_ssize_t count;

    PyObject* operator[](Py_ssize_t i) const { return i < count ? objects[i] : Py_None; }
};

template <class... Parameters>
PyObject* call(GtsBBStatus (*function)(Parameters...), Given given) {
    return [&]<std::size_t... I>(std::index_sequence<I...>) {
        std::tuple<Argument<Parameters>...> arguments(given[I]...);
        Excursion excursion;
        (excursion.watch(std::get<I>(arguments)), ...);
        raise_unless_ok(excursion.run([&] {
            [[maybe_unused]] const std::tuple locks{lock_for(std::get<I>(arguments))...};
            return function(std::get<I>(arguments)...);
        }));
        if constexpr (auto& last = std::get<sizeof...(I) - 1>(arguments);
                      requires { last.result(); }) {
            return last.result();
        } else {
            return share(Py_None).release();
        }
    }
    (std::index_sequence_for<Parameters...>());
}

PyObject* call(PyObject* (*function)(Given), Given given) {
    return function(given);
}

PyObject* refit(Given given) {
    Held& held = Held::in(given[0]);
    const ArrayArgument coordinates(given[1]);
    Argument<const GtsBBOptions*> options(given[2]);
    const std::unique_lock lock(held.use, std::try_to_lock);
    if (!lock)
        return PyErr_Format(PyExc_RuntimeError, "cannot refit an index while it is being queried");
    Excursion excursion;
    excursion.watch(options);
    const GtsBBStatus status =
        excursion.run([&] { return gts_bb_index_refit(held.index, coordinates, options); });
    if (status == GTS_BB_OK) held.coordinates = share(given[1]);
    raise_unless_ok(status);
    Py_RETURN_NONE;
}

PyObject* coordinates(Given given) {
    return share(Held::in(given[0]).coordinates.get()).release();
}

GtsBBStatus sizes(const GtsBBIndex* index, std::uint64_t* count_and_bytes) {
    count_and_bytes[0] = gts_bb_index_count(index);
    count_and_bytes[1] = gts_bb_index_bytes(index);
    return GTS_BB_OK;
}

template <auto function>
PyMethodDef method(const char* name) {
    const auto entry = +[](PyObject*, PyObject* const* objects, Py_ssize_t count) -> PyObject* {
        try {
            return call(function, {objects, count});
        } catch (const Raised&) {
            return nullptr;
        } catch (const std::bad_alloc&) {
            return PyErr_NoMemory();
        }
    };
    return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void (*)()>(entry)), METH_FASTCALL,
            nullptr};
}

}  // namespace
}  // namespace gts_bbox::python

PyMODINIT_FUNC PyInit__native() {
    using namespace gts_bbox::python;
#define GTS_BBOX_METHOD(name) method<gts_bb_index_##name>(#name)
    static std::array methods{GTS_BBOX_METHOD(new_triangles),
                              GTS_BBOX_METHOD(new_segments),
                              GTS_BBOX_METHOD(new_points),
                              GTS_BBOX_METHOD(new_boxes),
                              GTS_BBOX_METHOD(bounds),
                              GTS_BBOX_METHOD(is_closed),
                              GTS_BBOX_METHOD(inspect),
                              GTS_BBOX_METHOD(closest),
                              GTS_BBOX_METHOD(nearest),
                              GTS_BBOX_METHOD(within),
                              GTS_BBOX_METHOD(contains),
                              GTS_BBOX_METHOD(signed_distance),
                              GTS_BBOX_METHOD(winding_number),
                              GTS_BBOX_METHOD(contains_grid),
                              GTS_BBOX_METHOD(signed_distance_grid),
                              GTS_BBOX_METHOD(first_hit),
                              GTS_BBOX_METHOD(any_hit),
                              GTS_BBOX_METHOD(all_hits),
                              GTS_BBOX_METHOD(overlap),
                              GTS_BBOX_METHOD(pairs),
                              GTS_BBOX_METHOD(self_pairs),
                              GTS_BBOX_METHOD(collides),
                              GTS_BBOX_METHOD(clearance),
                              GTS_BBOX_METHOD(distance_stats),
                              GTS_BBOX_METHOD(hausdorff),
                              method<refit>("refit"),
                              method<coordinates>("coordinates"),
                              method<sizes>("sizes"),
                              PyMethodDef{}};
#undef GTS_BBOX_METHOD
    static PyModuleDef definition{PyModuleDef_HEAD_INIT,
                                  "_native",
                                  nullptr,
                                  -1,
                                  methods.data(),
                                  nullptr,
                                  nullptr,
                                  nullptr,
                                  nullptr};
    Column::type = reinterpret_cast<PyTypeObject*>(Column::make_type());
    if (Column::type == nullptr) return nullptr;
    Reference module(PyModule_Create(&definition));
    if (module == nullptr ||
        PyModule_AddStringConstant(module.get(), "version", gts_bb_version()) != 0)
        return nullptr;
    return module.release();
}
