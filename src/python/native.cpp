// The compiled half of the package: each function of the index API, under its name less the prefix.
#include "results.hpp"

// Python.h must come first.
#include <cstring>
#include <tuple>

#include "state.hpp"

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

    template <class Work>
    GtsBBStatus run(Work work) {
        state_ = PyEval_SaveThread();
        try {
            const GtsBBStatus status = work();
            take_gil();
            return status;
        } catch (const Busy& busy) {
            take_gil();
            PyErr_SetString(PyExc_RuntimeError, busy.message);
            throw Raised{};
        }
    }

    /// Set while the progress function of a change runs.
    std::atomic<bool>* is_calling_back = nullptr;

private:
    /// While Python exits, it ends a daemon thread here by unwinding it. The destructors above
    /// would then call Python without the GIL, so the thread stops instead, as in Python 3.14.
    void take_gil() {
        struct Stop {
            bool is_needed = true;
            ~Stop() {
                while (is_needed) std::this_thread::sleep_for(std::chrono::hours(1));
            }
        } stop;
        PyEval_RestoreThread(state_);
        stop.is_needed = false;
    }

    int come_back(std::size_t done, std::size_t total) {
        // A quick call reports just twice, and should not wait for the GIL.
        if (++reports_ % 3 != 0) return 0;
        take_gil();
        if (is_calling_back != nullptr) *is_calling_back = true;
        if (PyErr_CheckSignals() == 0 && progress_ != Py_None && total > 0) {
            const Reference ignored(PyObject_CallFunction(
                progress_, "d", static_cast<double>(done) / static_cast<double>(total)));
        }
        const bool has_raised = PyErr_Occurred() != nullptr;
        if (is_calling_back != nullptr) *is_calling_back = false;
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
    const char* cause = std::strchr(gts_bb_last_error(), ' ') + 1;  // past the C function's name
    const Reference message(checked(
        PyUnicode_DecodeUTF8(cause, static_cast<Py_ssize_t>(std::strlen(cause)), "replace")));
    if (status == GTS_BB_ERROR_FILE) {
        const Reference arguments(checked(Py_BuildValue("iO", last_system_error(), message.get())));
        PyErr_SetObject(PyExc_OSError, arguments.get());
        throw Raised{};
    }
    PyObject* type = status == GTS_BB_ERROR_KIND     ? PyExc_TypeError
                     : status == GTS_BB_ERROR_MEMORY ? PyExc_MemoryError
                                                     : PyExc_ValueError;
    PyErr_SetObject(type, message.get());
    throw Raised{};
}

/// Runs `work` once it has passed the gates of all arguments that have one.
template <class Work>
GtsBBStatus past_gates(Excursion&, Work work) {
    return work();
}

template <class Work, class First, class... Rest>
GtsBBStatus past_gates(Excursion& excursion, Work work, First& first, Rest&... rest) {
    if constexpr (requires { first.enter(); }) {
        const Gate::Pass pass = first.enter();
        if (pass.is_calling_back() != nullptr) excursion.is_calling_back = pass.is_calling_back();
        return past_gates(excursion, work, rest...);
    } else {
        return past_gates(excursion, work, rest...);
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
            return past_gates(
                excursion, [&] { return function(std::get<I>(arguments)...); },
                std::get<I>(arguments)...);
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
#define GTS_BBOX_METHOD(name) method<gts_bb_##name>(#name)
    static std::array methods{GTS_BBOX_METHOD(index_new_triangles_with_rule),
                              GTS_BBOX_METHOD(index_new_segments),
                              GTS_BBOX_METHOD(index_new_points),
                              GTS_BBOX_METHOD(index_new_boxes),
                              GTS_BBOX_METHOD(index_refit),
                              GTS_BBOX_METHOD(index_bounds),
                              GTS_BBOX_METHOD(index_describe),
                              GTS_BBOX_METHOD(index_vertices),
                              GTS_BBOX_METHOD(index_faces),
                              GTS_BBOX_METHOD(index_save),
                              GTS_BBOX_METHOD(index_open),
                              GTS_BBOX_METHOD(index_open_mapped),
                              GTS_BBOX_METHOD(index_open_memory),
                              GTS_BBOX_METHOD(index_inspect),
                              GTS_BBOX_METHOD(index_measure),
                              GTS_BBOX_METHOD(index_closest),
                              GTS_BBOX_METHOD(index_nearest),
                              GTS_BBOX_METHOD(index_within),
                              GTS_BBOX_METHOD(index_contains),
                              GTS_BBOX_METHOD(index_signed_distance),
                              GTS_BBOX_METHOD(index_winding_number),
                              GTS_BBOX_METHOD(index_contains_grid),
                              GTS_BBOX_METHOD(index_signed_distance_grid),
                              GTS_BBOX_METHOD(index_overlap_grid),
                              GTS_BBOX_METHOD(index_raycast_with_normals),
                              GTS_BBOX_METHOD(index_raycast_any),
                              GTS_BBOX_METHOD(index_raycast_all),
                              GTS_BBOX_METHOD(index_overlap),
                              GTS_BBOX_METHOD(index_pairs_with_margin),
                              GTS_BBOX_METHOD(index_self_pairs_with_margin),
                              GTS_BBOX_METHOD(index_collides),
                              GTS_BBOX_METHOD(index_clearance_with_tolerance),
                              GTS_BBOX_METHOD(index_penetration),
                              GTS_BBOX_METHOD(index_separation),
                              GTS_BBOX_METHOD(index_sweep),
                              GTS_BBOX_METHOD(index_sweep_deeper_than),
                              GTS_BBOX_METHOD(index_section),
                              GTS_BBOX_METHOD(index_intersection),
                              GTS_BBOX_METHOD(index_distance_stats),
                              GTS_BBOX_METHOD(index_hausdorff),
                              GTS_BBOX_METHOD(scene_new),
                              GTS_BBOX_METHOD(scene_add),
                              GTS_BBOX_METHOD(scene_move),
                              GTS_BBOX_METHOD(scene_remove),
                              GTS_BBOX_METHOD(scene_ignore),
                              GTS_BBOX_METHOD(scene_poses),
                              GTS_BBOX_METHOD(scene_clashes_against),
                              GTS_BBOX_METHOD(scene_penetration),
                              GTS_BBOX_METHOD(scene_separation),
                              GTS_BBOX_METHOD(scene_closest),
                              GTS_BBOX_METHOD(scene_contains),
                              GTS_BBOX_METHOD(scene_raycast_with_normals),
                              GTS_BBOX_METHOD(scene_collides),
                              GTS_BBOX_METHOD(scene_clearance),
                              GTS_BBOX_METHOD(scene_sweep),
                              GTS_BBOX_METHOD(scene_sweep_deeper_than),
                              GTS_BBOX_METHOD(mechanism_new),
                              GTS_BBOX_METHOD(mechanism_set_link),
                              GTS_BBOX_METHOD(mechanism_ignore),
                              GTS_BBOX_METHOD(mechanism_poses),
                              GTS_BBOX_METHOD(mechanism_collides),
                              GTS_BBOX_METHOD(mechanism_clearance),
                              GTS_BBOX_METHOD(mechanism_sweep),
                              method<index_facts>("index_facts"),
                              method<index_geometry>("index_geometry"),
                              method<scene_facts>("scene_facts"),
                              method<scene_parts>("scene_parts"),
                              method<scene_key>("scene_key"),
                              method<scene_ignored>("scene_ignored"),
                              method<scene_skip_ids>("scene_skip_ids"),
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
#ifdef Py_GIL_DISABLED
    PyUnstable_Module_SetGIL(module.get(), Py_MOD_GIL_NOT_USED);
#endif
    return module.release();
}
