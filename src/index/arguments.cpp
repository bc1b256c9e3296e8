#include "index/arguments.hpp"

#include <algorithm>
#include <string>

#include "index/error.hpp"
#include "runtime/work.hpp"

namespace gts_bbox {
namespace {

static_assert(max_primitives == GTS_BB_MAX_PRIMITIVES && max_coordinate == GTS_BB_MAX_COORDINATE);

/// No machine holds more, and sizes derived from a count this small cannot overflow.
constexpr std::uint64_t max_rows = std::uint64_t{1} << 48;

std::size_t checked_stride(const GtsBBArray& array, std::size_t row_bytes, const char* name) {
    const std::size_t stride = array.stride == 0 ? row_bytes : array.stride;
    if (stride < row_bytes) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s has stride %zu, less than the %zu bytes of a row", name,
             stride, row_bytes);
    }
    if (std::ptrdiff_t bytes = 0;
        array.count > max_rows || __builtin_mul_overflow(array.count, stride, &bytes)) {
        fail(GTS_BB_ERROR_LIMIT, "the size of %s overflows: %zu rows with stride %zu", name,
             array.count, stride);
    }
    if (array.data == nullptr && array.count > 0) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s has %zu rows, but its data is NULL", name, array.count);
    }
    return stride;
}

PointRows coordinate_rows(const GtsBBArray& array, bool is_paired, const char* name) {
    const RealRows rows(array, is_paired ? 6 : 3, name);
    return {{rows.data, rows.stride, rows.is_float, is_paired}, array.count};
}

std::size_t integer_size(const GtsBBArray& array, const char* name) {
    if (array.type == GTS_BB_INT32 || array.type == GTS_BB_UINT32) return 4;
    if (array.type == GTS_BB_INT64 || array.type == GTS_BB_UINT64) return 8;
    fail(GTS_BB_ERROR_ARGUMENT, "%s has type %d, which is not an integer type", name, array.type);
}

template <class Integer>
Buffer<std::uint32_t> read_indices_as(const GtsBBArray& array, std::size_t width,
                                      std::size_t vertex_count, const char* name) {
    const std::size_t stride = checked_stride(array, width * sizeof(Integer), name);
    check_primitive_count(array.count, name);
    Buffer<std::uint32_t> indices(array.count * width);
    for (std::size_t row = 0; row < array.count; ++row) {
        spend_in_turn(row);
        const std::byte* bytes = static_cast<const std::byte*>(array.data) + row * stride;
        for (std::size_t i = 0; i < width; ++i) {
            Integer index;
            std::memcpy(&index, bytes + i * sizeof index, sizeof index);
            if (static_cast<std::uint64_t>(index) >= vertex_count) {
                fail(GTS_BB_ERROR_GEOMETRY,
                     "%s[%zu] refers to vertex %s, but there are %zu vertices", name, row,
                     std::to_string(index).c_str(), vertex_count);
            }
            indices[row * width + i] = static_cast<std::uint32_t>(index);
        }
    }
    return indices;
}

}  // namespace

RealRows::RealRows(const GtsBBArray& array, std::size_t width, const char* name)
    : data(static_cast<const std::byte*>(array.data)), is_float(array.type == GTS_BB_FLOAT) {
    if (array.type != GTS_BB_DOUBLE && !is_float) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s has type %d, which is not GTS_BB_DOUBLE or GTS_BB_FLOAT",
             name, array.type);
    }
    stride = checked_stride(array, width * (is_float ? sizeof(float) : sizeof(double)), name);
}

IdRows::IdRows(const GtsBBArray& array, const char* name, std::size_t width)
    : data_(static_cast<const std::byte*>(array.data)),
      size_(integer_size(array, name)),
      stride_(checked_stride(array, width * size_, name)),
      is_signed_(array.type == GTS_BB_INT32) {}

PointRows point_rows(const GtsBBArray* array, const char* name) {
    return coordinate_rows(required(array, name), false, name);
}

PointRows box_rows(const GtsBBArray* array, const char* name) {
    return coordinate_rows(required(array, name), true, name);
}

Buffer<std::uint32_t> read_indices(const GtsBBArray& array, std::size_t width,
                                   std::size_t vertex_count, const char* name) {
    const bool is_signed = array.type == GTS_BB_INT32 || array.type == GTS_BB_INT64;
    const auto read =
        integer_size(array, name) == 4
            ? (is_signed ? read_indices_as<std::int32_t> : read_indices_as<std::uint32_t>)
            : (is_signed ? read_indices_as<std::int64_t> : read_indices_as<std::uint64_t>);
    return read(array, width, vertex_count, name);
}

void check_size(std::uint32_t size, std::size_t least, const char* name) {
    constexpr std::size_t largest_plausible_size = 4096;
    if (size < least || size > largest_plausible_size) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s has size %u; set that to the size of its struct", name,
             size);
    }
}

void check_rest_is_zero(const void* given, std::size_t known, std::size_t size, const char* name) {
    const auto* bytes = static_cast<const unsigned char*>(given);
    if (size > known && std::any_of(bytes + known, bytes + size, std::identity())) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s sets a field that version %s does not have", name,
             gts_bb_version());
    }
}

void check_primitive_count(std::size_t count, const char* name) {
    if (count > max_primitives) {
        fail(GTS_BB_ERROR_LIMIT, "%zu %s are more than the limit of %zu", count, name,
             max_primitives);
    }
}

void check_not_negative(double value, const char* name) {
    if (!std::isgreaterequal(value, 0.0)) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s is %g, but must be 0 or more", name, value);
    }
}

void check_positive(double value, const char* name) {
    if (!std::isgreater(value, 0.0)) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s is %g, but must be more than 0", name, value);
    }
}

}  // namespace gts_bbox
