// Checking and converting the arguments of the index API. Each function fails the call, naming the
// argument, if that is bad.
#pragma once

#include <gts-bbox/index.h>

#include "bvh/match.hpp"

namespace gts_bbox {

/// Rows of `width` doubles or floats.
struct RealRows {
    RealRows(const GtsBBArray& array, std::size_t width, const char* name);

    [[nodiscard]] double at(std::size_t row, std::size_t column = 0) const {
        return is_float ? read_unaligned<float>(data + row * stride, column)
                        : read_unaligned<double>(data + row * stride, column);
    }

    const std::byte* data;
    std::size_t stride;
    bool is_float;
};

/// Rows of `width` integers.
class IdRows {
public:
    IdRows(const GtsBBArray& array, const char* name, std::size_t width = 1);

    [[nodiscard]] std::int64_t at(std::size_t row, std::size_t column = 0) const {
        const std::byte* bytes = data_ + row * stride_;
        if (size_ == 8) return read_unaligned<std::int64_t>(bytes, column);
        return is_signed_ ? std::int64_t{read_unaligned<std::int32_t>(bytes, column)}
                          : read_unaligned<std::uint32_t>(bytes, column);
    }
    /// A number that cannot be an id, such as -1, reads as `no_id`.
    [[nodiscard]] Id id_at(std::size_t row) const {
        return std::min<std::uint64_t>(at(row), no_id);
    }

private:
    const std::byte* data_;
    std::size_t size_;
    std::size_t stride_;
    bool is_signed_;
};

/// Rows of one point, or of a box's two. Their values are not checked.
struct PointRows {
    Coordinates points;
    std::size_t count;
};

PointRows point_rows(const GtsBBArray* array, const char* name);
PointRows box_rows(const GtsBBArray* array, const char* name);

/// Rows of `width` indices below `vertex_count`, one after another.
Buffer<std::uint32_t> read_indices(const GtsBBArray& array, std::size_t width,
                                   std::size_t vertex_count, const char* name);

void check_size(std::uint32_t size, std::size_t least, const char* name);
void check_rest_is_zero(const void* given, std::size_t known, std::size_t size, const char* name);

/// For a struct that starts with its size. A later release's may be larger, if the rest is 0.
template <class Struct>
const Struct& read_sized(const Struct& given, const char* name) {
    if (given.size != sizeof given) [[unlikely]] {
        check_size(given.size, sizeof given, name);
        check_rest_is_zero(&given, sizeof given, given.size, name);
    }
    return given;
}

void check_primitive_count(std::size_t count, const char* name);

/// Infinity passes.
void check_not_negative(double value, const char* name);
void check_positive(double value, const char* name);

}  // namespace gts_bbox
