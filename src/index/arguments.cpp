#include "index/arguments.hpp"

#include <algorithm>
#include <chrono>
#include <string>

#include "index/error.hpp"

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
    if (array.count > std::min<std::uint64_t>(PTRDIFF_MAX / stride, max_rows)) {
        fail(GTS_BB_ERROR_LIMIT, "the size of %s overflows: %zu rows with stride %zu", name,
             array.count, stride);
    }
    if (array.data == nullptr && array.count > 0) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s has %zu rows, but its data is NULL", name, array.count);
    }
    return stride;
}

PointRows coordinate_rows(const GtsBBArray& array, bool is_paired, const char* name) {
    if (array.type != GTS_BB_DOUBLE && array.type != GTS_BB_FLOAT) {
        fail(GTS_BB_ERROR_ARGUMENT, "%s has type %d, which is not GTS_BB_DOUBLE or GTS_BB_FLOAT",
             name, array.type);
    }
    const bool is_float = array.type == GTS_BB_FLOAT;
    const std::size_t row_bytes = (is_float ? sizeof(float) : sizeof(double)) * (is_paired ? 6 : 3);
    return {{static_cast<const std::byte*>(array.data), checked_stride(array, row_bytes, name),
             is_float, is_paired},
            array.count};
}

template <class Integer>
Buffer<std::uint32_t> read_indices_as(const GtsBBArray& array, std::size_t width,
                                      std::size_t vertex_count, const char* name) {
    const std::size_t stride = checked_stride(array, width * sizeof(Integer), name);
    check_primitive_count(array.count, name);
    Buffer<std::uint32_t> indices(array.count * width);
    for (std::size_t row = 0; row < array.count; ++row) {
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

/// Passes progress on to the caller's function, but not so often that a slow one would matter.
class ProgressRelay {
public:
    explicit ProgressRelay(const GtsBBOptions& options)
        : function_(options.progress), data_(options.progress_data) {}

    void operator()(std::size_t done, std::size_t total) {
        const auto now = std::chrono::steady_clock::now();
        if (now < next_report_ && done < total) return;
        next_report_ = now + std::chrono::milliseconds(20);
        if (function_(done, total, data_) != 0) {
            fail(GTS_BB_ERROR_CANCELLED, "cancelled by the progress function");
        }
    }

private:
    GtsBBProgressFunc function_;
    void* data_;
    std::chrono::steady_clock::time_point next_report_;
};

}  // namespace

PointRows point_rows(const GtsBBArray* array, const char* name) {
    return coordinate_rows(required(array, name), false, name);
}

PointRows box_rows(const GtsBBArray* array, const char* name) {
    return coordinate_rows(required(array, name), true, name);
}

Buffer<std::uint32_t> read_indices(const GtsBBArray& array, std::size_t width,
                                   std::size_t vertex_count, const char* name) {
    switch (array.type) {
        case GTS_BB_INT32:
            return read_indices_as<std::int32_t>(array, width, vertex_count, name);
        case GTS_BB_UINT32:
            return read_indices_as<std::uint32_t>(array, width, vertex_count, name);
        case GTS_BB_INT64:
            return read_indices_as<std::int64_t>(array, width, vertex_count, name);
        case GTS_BB_UINT64:
            return read_indices_as<std::uint64_t>(array, width, vertex_count, name);
        default:
            fail(GTS_BB_ERROR_ARGUMENT, "%s has type %d, which is not an integer type", name,
                 array.type);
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

Execution execution_from(const GtsBBOptions* options) {
    if (options == nullptr) return {};
    constexpr std::uint32_t largest_plausible_size = 4096;
    if (options->size < sizeof(GtsBBOptions) || options->size > largest_plausible_size) {
        fail(GTS_BB_ERROR_ARGUMENT, "options has size %u; start from GTS_BB_OPTIONS_INIT",
             options->size);
    }
    // A program built for a later release may run here as long as it leaves the new fields at 0.
    const auto* bytes = reinterpret_cast<const unsigned char*>(options);
    if (std::any_of(bytes + sizeof(GtsBBOptions), bytes + options->size, std::identity())) {
        fail(GTS_BB_ERROR_ARGUMENT, "options sets a field that version %s does not have",
             gts_bb_version());
    }
    Execution execution{options->threads, {}};
    if (options->progress != nullptr) execution.progress = ProgressRelay(*options);
    return execution;
}

}  // namespace gts_bbox
