#include "model/saved/file.hpp"

#include "model/saved/cache.hpp"

namespace gts_bbox::saved {
namespace {

constexpr std::uint32_t format = 2;
constexpr std::array<char, 8> magic{'\x89', 'G', 'T', 'S', 'B', 'B', '\r', '\n'};

enum Flags : std::uint32_t { has_indices = 1, is_welded = 2 };

struct Header {
    std::array<char, 8> magic;
    std::uint32_t format;
    std::uint32_t shape;
    std::uint32_t rule;
    std::uint32_t flags;
    std::uint64_t rows;
    std::uint64_t primitives;
    double weld;
    std::uint64_t cache_version;
    std::uint64_t cache_bytes;

    [[nodiscard]] Header converted() const {
        return {magic,
                little_endian(format),
                little_endian(shape),
                little_endian(rule),
                little_endian(flags),
                little_endian(rows),
                little_endian(primitives),
                little_endian(weld),
                little_endian(cache_version),
                little_endian(cache_bytes)};
    }

    [[nodiscard]] std::uint64_t point_count() const {
        return static_cast<Shape>(shape) == Shape::box ? 2 * rows : rows;
    }
    [[nodiscard]] std::uint64_t index_count(Flags which) const {
        return (flags & which) == 0 ? 0 : primitives * corner_count(static_cast<Shape>(shape));
    }
};
static_assert(sizeof(Header) == block_size);

template <class T>
Buffer<T> converted(std::span<const T> values) {
    Buffer<T> copy = Buffer<T>::copy_of(values);
    for (T& value : copy) value = little_endian(value);
    return copy;
}

/// The same values on a little-endian CPU, and a copy on any other.
template <class T>
Buffer<T> in_file_order(std::span<const T> values) {
    return std::endian::native == std::endian::little ? Buffer<T>::view_of(values)
                                                      : converted(values);
}

/// `bytes` are the first block of a file of that size, or all of a shorter one.
Header checked_header(std::span<const std::byte> bytes, std::size_t file_size) {
    const std::size_t known = std::min(bytes.size(), magic.size());
    require(known > 0 && std::memcmp(bytes.data(), magic.data(), known) == 0,
            "is not a saved index");
    require(bytes.size() >= block_size, "is cut short");
    const Header header = read_unaligned<Header>(bytes.data()).converted();
    require(header.format <= format, "is of a later format; upgrade gts-bbox to open it");
    const char* const bad = "is damaged: its header makes no sense";
    require(header.format > 0 && header.shape <= static_cast<std::uint32_t>(Shape::box) &&
                header.rule <= static_cast<std::uint32_t>(Rule::filled) &&
                header.flags <= (has_indices | is_welded) && header.rows <= UINT32_MAX &&
                header.primitives <= max_primitives && std::isgreaterequal(header.weld, 0.0) &&
                header.cache_bytes % block_size == 0 && header.cache_bytes < std::uint64_t{1} << 60,
            bad);
    const auto shape = static_cast<Shape>(header.shape);
    require(header.flags == 0 || shape == Shape::segment || shape == Shape::triangle, bad);
    require((header.flags & has_indices) != 0 ||
                header.point_count() == header.primitives * corner_count(shape),
            bad);
    const std::uint64_t blocks = 2 + blocks_for(header.point_count() * sizeof(Point)) +
                                 blocks_for(header.index_count(has_indices) * 4) +
                                 blocks_for(header.index_count(is_welded) * 4);
    const std::uint64_t size = blocks * block_size + header.cache_bytes;
    require(file_size >= size, "is cut short");
    require(file_size == size, "is damaged: it is longer than its header says");
    return header;
}

RefittableBvh built_from(const Header& header, std::span<const double> coordinates,
                         std::span<const std::uint32_t> indices, const Execution& execution) {
    const auto shape = static_cast<Shape>(header.shape);
    const Coordinates points{reinterpret_cast<const std::byte*>(coordinates.data()), sizeof(Point)};
    Box3 bounds = Box3::empty();
    for (std::size_t i = 0; i < header.point_count(); ++i) {
        spend_in_turn(i);
        require(is_in_range(points[i]) &&
                (shape != Shape::box || i % 2 == 0 || Box3{points[i - 1], points[i]}.is_ordered()));
        bounds.widen(points[i]);
    }
    require(std::ranges::all_of(indices, [&](std::uint32_t row) { return row < header.rows; }));
    return {{shape, static_cast<std::size_t>(header.primitives), points, indices.data()},
            static_cast<std::size_t>(header.rows),
            bounds,
            execution};
}

/// The model may go on using the memory.
std::unique_ptr<Model> model_in(const Header& header, Memory memory, Reader::Load load,
                                const Execution& execution) {
    Reader reader({reinterpret_cast<const Block*>(memory.data.get()), memory.size / block_size},
                  header.format == 1 ? Checksum(Fletcher()) : Xxh64(), load);
    reader.section<Header>(1);
    const std::span coordinates = reader.section<double>(3 * header.point_count());
    const std::span given = reader.section<std::uint32_t>(header.index_count(has_indices));
    const std::span welded = reader.section<std::uint32_t>(header.index_count(is_welded));
    const bool was_welded = (header.flags & is_welded) != 0;
    require(was_welded == (header.weld > 0));
    Recipe recipe{static_cast<Rule>(header.rule), header.weld, (header.flags & has_indices) != 0,
                  was_welded ? in_file_order(given) : Buffer<std::uint32_t>()};
    require(std::ranges::all_of(recipe.unwelded_indices,
                                [&](std::uint32_t row) { return row < header.rows; }));

    if (header.cache_bytes == 0 || header.cache_version != cache_version()) {
        reader.section<Block>(header.cache_bytes / block_size);
        reader.finish();
        recipe.unwelded_indices.own_tightly();
        return std::make_unique<Model>(
            built_from(header, in_file_order(coordinates),
                       in_file_order(was_welded ? welded : given), execution),
            std::move(recipe));
    }
    Cache cache = read_cache(
        reader, {static_cast<Shape>(header.shape), static_cast<std::size_t>(header.primitives),
                 static_cast<std::size_t>(header.rows), header.flags != 0});
    reader.finish();
    auto model = std::make_unique<Model>(RefittableBvh(std::move(cache.tree)), std::move(recipe),
                                         std::move(memory.data));
    if (cache.solid) model->adopt_solid(std::move(*cache.solid));
    if (cache.surface) model->adopt_surface(std::move(*cache.surface));
    return model;
}

Memory memory_of(const std::shared_ptr<Buffer<Block>>& blocks) {
    return {{blocks, blocks->begin()->bytes.data()}, blocks->bytes()};
}

}  // namespace

void write_model(const Model& model, Contents contents, system::Write write) {
    const RefittableBvh& tree = model.tree();
    const Recipe& recipe = model.recipe();
    // In this order, as another thread may be working them out.
    const Surface* surface = model.surface_if_ready();
    const Solid* solid = model.solid_if_ready();
    const bool was_welded = recipe.weld > 0;
    Header header{magic,
                  format,
                  static_cast<std::uint32_t>(model.bvh().shape),
                  static_cast<std::uint32_t>(recipe.rule),
                  (recipe.has_indices ? has_indices : 0U) | (was_welded ? is_welded : 0U),
                  tree.row_count(),
                  model.bvh().size,
                  recipe.weld,
                  0,
                  0};
    if (contents == Contents::with_cache) {
        header.cache_version = cache_version();
        const auto count = [&](std::span<const std::byte> bytes) {
            header.cache_bytes += bytes.size();
        };
        Writer counter(count);
        write_cache(tree, solid, surface, counter);
    }
    Writer writer(write);
    const Header stored = header.converted();
    writer.section(std::span(&stored, 1));
    const auto put = [&]<class T>(std::span<const T> values) {
        writer.section(std::span<const T>(in_file_order(values)));
    };
    {
        Buffer<double> coordinates(3 * header.point_count());
        tree.copy_coordinates(coordinates.begin());
        put(std::span<const double>(coordinates));
    }
    put(std::span<const std::uint32_t>(recipe.unwelded_indices));
    put(std::span<const std::uint32_t>(tree.indices()));
    if (contents == Contents::with_cache) write_cache(tree, solid, surface, writer);
    writer.finish();
}

std::unique_ptr<Model> read_model(Memory memory, const Execution& execution) {
    const Header header =
        checked_header({memory.data.get(), std::min(memory.size, block_size)}, memory.size);
    if (reinterpret_cast<std::uintptr_t>(memory.data.get()) % block_size != 0) {
        const auto aligned = std::make_shared<Buffer<Block>>(memory.size / block_size);
        std::memcpy(aligned->begin(), memory.data.get(), memory.size);
        memory = memory_of(aligned);
    }
    const auto is_all_there = [](std::size_t) {};
    return model_in(header, std::move(memory), is_all_there, execution);
}

std::unique_ptr<Model> read_model(system::InputFile& file, const Execution& execution) {
    const auto read = [&](std::span<std::byte> bytes) {
        require(file.read(bytes), "is cut short");
    };
    Block first{};
    const std::span start = std::span(first.bytes).first(std::min(file.size(), block_size));
    read(start);
    const Header header = checked_header(start, file.size());
    const auto copy = std::make_shared<Buffer<Block>>(file.size() / block_size);
    (*copy)[0] = first;
    std::size_t loaded = 1;
    const auto load = [&](std::size_t count) {
        constexpr std::size_t blocks_ahead = 2048;  // few enough to stay in the cache
        if (count <= loaded) return;
        const std::size_t end = std::min(count + blocks_ahead, copy->size());
        read(std::as_writable_bytes(std::span(&(*copy)[loaded], end - loaded)));
        loaded = end;
    };
    return model_in(header, memory_of(copy), load, execution);
}

}  // namespace gts_bbox::saved
