// The last argument of some C functions, which becomes what the Python function returns.
#pragma once

#include "arguments.hpp"

// Python.h must come first.
#include <array>
#include <string>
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

/// A result that the library allocates, and that its columns keep alive.
template <class Result, void (*free)(Result*)>
struct Made {
    struct Free {
        void operator()(Result* result) const { free(result); }
    };

    explicit Made(PyObject*) {}
    Made(const Made&) = delete;
    Made& operator=(const Made&) = delete;
    ~Made() { free(made); }
    operator Result**() { return &made; }

    Reference owner() {
        return capsule_of(std::unique_ptr<Result, Free>(std::exchange(made, nullptr)));
    }

    Result* made = nullptr;
};

/// (offsets, ids, values, facings)
template <>
struct Argument<GtsBBList**> : Made<GtsBBList, gts_bb_list_free> {
    using Made::Made;
    PyObject* result() {
        const GtsBBList list = *made;
        const Reference all = owner();
        const auto entries = static_cast<std::size_t>(list.offsets[list.count]);
        return PyTuple_Pack(4, Column::of(all, list.offsets, list.count + 1).get(),
                            Column::of(all, list.ids, entries).get(),
                            Column::of(all, list.values, entries).get(),
                            Column::of(all, list.facings, entries).get());
    }
};

/// (offsets, points, closed, planes, ids, other_ids)
template <>
struct Argument<GtsBBCurves**> : Made<GtsBBCurves, gts_bb_curves_free> {
    using Made::Made;
    PyObject* result() {
        const GtsBBCurves curves = *made;
        const Reference all = owner();
        const auto points = static_cast<std::size_t>(curves.offsets[curves.count]);
        return PyTuple_Pack(6, Column::of(all, curves.offsets, curves.count + 1).get(),
                            Column::of(all, curves.points, 3 * points).get(),
                            Column::of(all, curves.closed, curves.count).get(),
                            Column::of(all, curves.planes, curves.count).get(),
                            Column::of(all, curves.ids, points).get(),
                            Column::of(all, curves.other_ids, points).get());
    }
};

/// A new index, scene or mechanism.
template <class Object>
struct Argument<Object**> {
    explicit Argument(PyObject*) {}
    Argument(const Argument&) = delete;
    Argument& operator=(const Argument&) = delete;
    ~Argument() { delete made; }
    operator Object**() { return &made; }
    PyObject* result() {
        auto held = std::make_unique<Held<Object>>();
        held->object.reset(std::exchange(made, nullptr));
        return capsule_of(std::move(held)).release();
    }

    Object* made = nullptr;
};

/// Bytes.
template <>
struct Argument<std::string*> {
    explicit Argument(PyObject*) {}
    operator std::string*() { return &bytes; }
    [[nodiscard]] PyObject* result() const {
        return PyBytes_FromStringAndSize(bytes.data(), std::ssize(bytes));
    }

    std::string bytes;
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
