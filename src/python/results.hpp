// The last argument of some C functions, which becomes what the Python function returns.
#pragma once

#include "arguments.hpp"

// Python.h must come first.
#include <array>
#include <utility>

namespace gts_bbox::python {

/// Gives a capsule what `object` owns.
template <class Owner>
Reference capsule_of(Owner object) {
    Reference capsule(checked(PyCapsule_New(object.get(), nullptr, [](PyObject* self) {
        typename Owner::deleter_type()(
            static_cast<typename Owner::pointer>(PyCapsule_GetPointer(self, nullptr)));
    })));
    static_cast<void>(object.release());
    return capsule;
}

/// One column of a list, as a buffer that keeps the list alive.
struct Column {
    PyObject base;
    PyObject* owner;
    void* data;
    Py_ssize_t bytes;

    static inline PyTypeObject* type = nullptr;

    static PyObject* make_type() {
        const auto view = +[](PyObject* self, Py_buffer* buffer, int flags) {
            const auto* column = reinterpret_cast<Column*>(self);
            return PyBuffer_FillInfo(buffer, self, column->data, column->bytes, 0, flags);
        };
        destructor const destroy = [](PyObject* self) {
            Py_XDECREF(reinterpret_cast<Column*>(self)->owner);
            PyObject_Free(self);
            Py_DECREF(type);
        };
        std::array<PyType_Slot, 3> slots{{{Py_bf_getbuffer, reinterpret_cast<void*>(view)},
                                          {Py_tp_dealloc, reinterpret_cast<void*>(destroy)},
                                          {}}};
        PyType_Spec spec{"gts_bbox._native.Column", sizeof(Column), 0, Py_TPFLAGS_DEFAULT,
                         slots.data()};
        return PyType_FromSpec(&spec);
    }

    /// None if there is no such column.
    template <class T>
    static Reference of(const Reference& owner, const T* values, std::size_t count) {
        if (values == nullptr) return share(Py_None);
        Column* column = checked(PyObject_New(Column, type));
        column->owner = share(owner.get()).release();
        column->data = const_cast<T*>(values);
        column->bytes = static_cast<Py_ssize_t>(count * sizeof(T));
        return Reference(&column->base);
    }
};

/// (offsets, ids, values, facings)
template <>
struct Argument<GtsBBList**> {
    explicit Argument(PyObject*) {}
    Argument(const Argument&) = delete;
    Argument& operator=(const Argument&) = delete;
    ~Argument() { gts_bb_list_free(made); }
    operator GtsBBList**() { return &made; }

    PyObject* result() {
        struct Free {
            void operator()(GtsBBList* list) const { gts_bb_list_free(list); }
        };
        const GtsBBList list = *made;
        const Reference owner =
            capsule_of(std::unique_ptr<GtsBBList, Free>(std::exchange(made, nullptr)));
        const auto entries = static_cast<std::size_t>(list.offsets[list.count]);
        return PyTuple_Pack(4, Column::of(owner, list.offsets, list.count + 1).get(),
                            Column::of(owner, list.ids, entries).get(),
                            Column::of(owner, list.values, entries).get(),
                            Column::of(owner, list.facings, entries).get());
    }

    GtsBBList* made = nullptr;
};

/// It is given the coordinates to remember.
template <>
struct Argument<GtsBBIndex**> {
    explicit Argument(PyObject* coordinates) { held->coordinates = share(coordinates); }
    operator GtsBBIndex**() const { return &held->index; }
    PyObject* result() { return capsule_of(std::move(held)).release(); }

    std::unique_ptr<Held> held = std::make_unique<Held>();
};

template <class Struct>
struct Filled {
    explicit Filled(PyObject*) {}
    operator Struct*() { return &out; }

    Struct out{};
};

template <>
struct Argument<GtsBBDistanceStats*> : Filled<GtsBBDistanceStats> {
    using Filled::Filled;
    PyObject* result() {
        return Py_BuildValue("ddddddN", out.min, out.max, out.mean, out.rms, out.stddev, out.area,
                             PyLong_FromUnsignedLongLong(out.samples));
    }
};

template <>
struct Argument<GtsBBHausdorff*> : Filled<GtsBBHausdorff> {
    using Filled::Filled;
    PyObject* result() {
        return Py_BuildValue("dd(ddd)NN", out.lower, out.upper, out.point[0], out.point[1],
                             out.point[2], PyLong_FromLongLong(out.id),
                             PyLong_FromLongLong(out.other_id));
    }
};

template <>
struct Argument<GtsBBReport*> : Filled<GtsBBReport> {
    explicit Argument(PyObject* unused) : Filled(unused) { out.size = sizeof out; }
    PyObject* result() {
        const auto count = [](std::uint64_t value) { return static_cast<Py_ssize_t>(value); };
        return Py_BuildValue("iisnnnnnnnn", out.rule, out.is_exact, out.reason, count(out.shells),
                             count(out.cavities), count(out.boundary_edges),
                             count(out.cracked_edges), count(out.non_manifold_edges),
                             count(out.flipped_faces), count(out.doubled_faces),
                             count(out.degenerate_faces));
    }
};

}  // namespace gts_bbox::python
