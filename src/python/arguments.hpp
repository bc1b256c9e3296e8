// Python objects as the arguments of the C API. The package has checked them, so a mistake here is
// its own.
#pragma once

#include <Python.h>
#include <gts-bbox/mechanism.h>

#include <cstdint>
#include <memory>
#include <string_view>

#include "gate.hpp"
#include "index/index.hpp"

namespace gts_bbox::python {

/// Thrown once a Python exception is set.
struct Raised {};

template <class T>
T* checked(T* object) {
    if (object == nullptr) throw Raised{};
    return object;
}

template <class T>
T checked(T number) {
    if (number == T(-1) && PyErr_Occurred() != nullptr) throw Raised{};
    return number;
}

struct Release {
    void operator()(PyObject* object) const { Py_DECREF(object); }
};
using Reference = std::unique_ptr<PyObject, Release>;

inline Reference share(PyObject* object) {
    Py_INCREF(object);
    return Reference(object);
}

/// What a Python `Index`, `Scene` or `Mechanism` holds, in a capsule.
template <class Object>
struct Held {
    std::unique_ptr<Object> object;
    Gate gate;

    static Held& in(PyObject* capsule) {
        return *checked(static_cast<Held*>(PyCapsule_GetPointer(capsule, nullptr)));
    }
};

/// None gives a null buffer.
class View {
public:
    View(PyObject* object, int flags) {
        if (object != Py_None && PyObject_GetBuffer(object, &buffer, flags) != 0) throw Raised{};
    }
    View(const View&) = delete;
    View& operator=(const View&) = delete;
    ~View() { PyBuffer_Release(&buffer); }

    Py_buffer buffer{};
};

/// Numbers, and outputs that are arrays. Each `Argument` converts to its type of parameter.
template <class T>
struct Argument {
    explicit Argument(PyObject* object) {
        if constexpr (std::is_floating_point_v<T>) {
            value = checked(PyFloat_AsDouble(object));
        } else {
            value = static_cast<T>(checked(PyLong_AsLongLong(object)));
        }
    }
    operator T() const { return value; }

    T value;
};

template <class T>
struct Argument<T*> : View {
    explicit Argument(PyObject* object) : View(object, PyBUF_CONTIG) {}
    operator T*() const { return static_cast<T*>(buffer.buf); }
};

/// Bytes that end in 0, or a few doubles.
template <class T>
struct Argument<const T*> : View {
    explicit Argument(PyObject* object) : View(object, PyBUF_CONTIG_RO) {}
    operator const T*() const { return static_cast<const T*>(buffer.buf); }
};

/// Rows along the last axis. The array has two axes, or is contiguous.
template <>
struct Argument<const GtsBBArray*> : View {
    explicit Argument(PyObject* object) : View(object, PyBUF_RECORDS_RO) {
        if (buffer.obj == nullptr) return;
        const char code = std::string_view(buffer.format).back();
        const bool is_wide = buffer.itemsize == 8;
        array.data = buffer.buf;
        array.count = buffer.len / buffer.itemsize / buffer.shape[buffer.ndim - 1];
        array.stride = buffer.ndim == 2 && array.count > 1 ? buffer.strides[0] : 0;
        array.type = code == 'd'   ? GTS_BB_DOUBLE
                     : code == 'f' ? GTS_BB_FLOAT
                     : code >= 'a' ? (is_wide ? GTS_BB_INT64 : GTS_BB_INT32)
                                   : (is_wide ? GTS_BB_UINT64 : GTS_BB_UINT32);
    }
    operator const GtsBBArray*() const { return buffer.obj == nullptr ? nullptr : &array; }

    GtsBBArray array{};
};

using ArrayArgument = Argument<const GtsBBArray*>;

/// Rows of 12 or 16 numbers.
template <>
struct Argument<const GtsBBPoses*> {
    explicit Argument(PyObject* object) : matrices(object) {
        if (object != Py_None)
            poses = {sizeof poses, static_cast<std::uint32_t>(matrices.buffer.shape[1] / 4),
                     matrices.array};
    }
    operator const GtsBBPoses*() const { return poses.size == 0 ? nullptr : &poses; }

    ArrayArgument matrices;
    GtsBBPoses poses{};
};

inline PyObject* item(PyObject* tuple, Py_ssize_t i) {
    return checked(PyTuple_GetItem(tuple, i));
}

/// (origins, targets, t_min, t_max, form)
template <>
struct Argument<const GtsBBRays*> {
    explicit Argument(PyObject* tuple)
        : origins(item(tuple, 0)),
          targets(item(tuple, 1)),
          rays{origins.array, targets.array, Argument<double>(item(tuple, 2)),
               Argument<double>(item(tuple, 3)), Argument<std::int32_t>(item(tuple, 4))} {}
    operator const GtsBBRays*() const { return &rays; }

    ArrayArgument origins;
    ArrayArgument targets;
    GtsBBRays rays;
};

/// (origin, spacing, shape, first), each of three numbers
template <>
struct Argument<const GtsBBGrid*> {
    explicit Argument(PyObject* tuple) {
        for (int k = 0; k < 3; ++k) {
            grid.origin[k] = Argument<double>(item(item(tuple, 0), k));
            grid.spacing[k] = Argument<double>(item(item(tuple, 1), k));
            grid.shape[k] = Argument<std::size_t>(item(item(tuple, 2), k));
            grid.first[k] = Argument<std::int64_t>(item(item(tuple, 3), k));
        }
    }
    operator const GtsBBGrid*() const { return &grid; }

    GtsBBGrid grid{sizeof grid, {}, {}, {}, {}};
};

/// A dictionary of those fields that are not 0. Its `progress` is called with the fraction done.
template <>
struct Argument<const GtsBBOptions*> {
    explicit Argument(PyObject* fields)
        : progress(field(fields, "progress")),
          limits(field(fields, "limits")),
          skip(field(fields, "skip")),
          pose(field(fields, "pose")) {
        const auto read = [&]<class T>(T& target, const char* name) {
            if (PyObject* value = field(fields, name); value != Py_None)
                target = Argument<T>(value);
        };
        read(options.threads, "threads");
        read(options.cull, "cull");
        read(options.weld, "weld");
        read(options.solid, "solid");
        read(options.sign, "sign");
        options.limits = limits;
        options.skip = skip;
        options.pose = pose;
        options.build_progress = 1;
    }
    operator const GtsBBOptions*() const { return &options; }

    static PyObject* field(PyObject* fields, const char* name) {
        PyObject* key = nullptr;
        PyObject* value = nullptr;
        for (Py_ssize_t place = 0; PyDict_Next(fields, &place, &key, &value) != 0;) {
            if (PyUnicode_CompareWithASCIIString(key, name) == 0) return value;
        }
        return Py_None;
    }

    PyObject* progress;
    ArrayArgument limits;
    ArrayArgument skip;
    Argument<const GtsBBPoses*> pose;
    GtsBBOptions options = GTS_BB_OPTIONS_INIT;
};

/// A function that takes it as const shares it with other threads. None gives null.
template <class Object>
struct HeldArgument {
    using Holder = Held<std::remove_const_t<Object>>;

    explicit HeldArgument(PyObject* capsule)
        : held(capsule == Py_None ? nothing.emplace() : Holder::in(capsule)) {}
    operator Object*() const { return held.object.get(); }
    [[nodiscard]] Gate::Pass enter() const { return {held.gate, !std::is_const_v<Object>}; }

    std::optional<Holder> nothing;
    Holder& held;
};

template <class Object>
concept Handle = std::is_same_v<Object, GtsBBIndex> || std::is_same_v<Object, GtsBBScene> ||
    std::is_same_v<Object, GtsBBMechanism>;

template <Handle Object>
struct Argument<Object*> : HeldArgument<Object> {
    using HeldArgument<Object>::HeldArgument;
};

template <Handle Object>
struct Argument<const Object*> : HeldArgument<const Object> {
    using HeldArgument<const Object>::HeldArgument;
};

}  // namespace gts_bbox::python
