// Saved indexes give the same bits, and no file can do harm.
#include <filesystem>
#include <fstream>

#include "model/saved/checksum.hpp"
#include "support/harness.hpp"
#include "support/shapes.hpp"
#include "unit/index/every_query.hpp"

namespace gts_bbox::test {
namespace {

/// A file's bytes, in the aligned blocks that it is made of.
struct alignas(64) Block {
    std::array<std::uint8_t, 64> bytes;
};
using File = std::vector<Block>;

std::string scratch_path() {
    return testing::TempDir() + "gts-bbox-" + std::to_string(getpid()) + ".index";
}

File file_of(const gts_bb::Index& index) {
    index.save(scratch_path());
    File file(std::filesystem::file_size(scratch_path()) / sizeof(Block));
    std::ifstream(scratch_path(), std::ios::binary)
        .read(reinterpret_cast<char*>(file.data()),
              static_cast<std::streamsize>(file.size() * sizeof(Block)));
    std::filesystem::remove(scratch_path());
    return file;
}

Index opened(const File& file, std::size_t less = 0) {
    return Index(Index::open_memory(file.data(), file.size() * sizeof(Block) - less));
}

void repair_checksum(File& file) {
    saved::Xxh64 checksum;
    checksum.add({reinterpret_cast<const saved::Block*>(file.data()), file.size() - 1});
    file.back() = std::bit_cast<Block>(checksum.result());
}

Index any_index(Random& random) {
    const Mesh hollow = joined(blob(1), reversed(moved(cube(), {}, 0.3)));
    const Mesh mesh = random.one_of({blob(2), blob_with_a_hole(2), hollow,
                                     turned(pipe(40, 5, true)), with_t_junctions(hollow, random),
                                     joined(blob(2), moved(cube(), {1e9, 0, 0})),
                                     joined(blob(1), blob(1)), joined(blob(1), cube())});
    gts_bb::Options options;
    options.weld = random.one_of({0.0, 0.0, 1e-9});
    Index index(Index::from_triangles(mesh.vertices, mesh.faces,
                                      random.one_of({GTS_BB_RULE_AUTO, GTS_BB_RULE_AUTO,
                                                     GTS_BB_RULE_PARITY, GTS_BB_RULE_NONZERO}),
                                      options));
    if (!random.one_in(4)) std::ignore = index.contains({{}});
    if (random.one_in(2)) std::ignore = index.signed_distance({{}});
    return index;
}

TEST(Saved, GivesTheSameBitsWithOrWithoutItsCache) {
    const Index other(blob(1));
    for_each_seed(20, [&](Random& random) {
        const Index index = any_index(random);
        File file = file_of(index);
        const auto digest = [&](const Index& of) { return digest_of_every_query(of, other, 100); };
        const std::uint64_t expected = digest(index);
        EXPECT_EQ(digest(opened(file)), expected);
        EXPECT_EQ(opened(file).vertices(), index.vertices());
        EXPECT_EQ(opened(file).faces(), index.faces());
        file[0].bytes[48] ^= 1;  // the cache's version
        repair_checksum(file);
        EXPECT_EQ(digest(opened(file)), expected);
    });
}

TEST(Saved, KeepsEveryKindOfPrimitive) {
    const Points points = blob(1).vertices;
    const auto expect_kept = [&](const Index& index) {
        const File file = file_of(index);
        EXPECT_EQ(opened(file).kind(), index.kind());
        EXPECT_EQ(opened(file).closest(points).ids, index.closest(points).ids);
    };
    expect_kept(Index::of_points(points));
    expect_kept(Index::of_points({}));
    expect_kept(Index(Index::from_segments(points)));
    expect_kept(Index::of_boxes({{{}, {1, 2, 3}}, {{-1, -1, -1}, {}}}));
}

/// An empty folder of this process's own.
struct Scratch : std::filesystem::path {
    Scratch() : path(scratch_path() + ".folder") { std::filesystem::create_directory(*this); }
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;
    ~Scratch() { std::filesystem::remove_all(*this); }

    [[nodiscard]] std::string file(const std::string& name) const {
        return (*this / name).string();
    }
    [[nodiscard]] auto count() const {
        return std::distance(std::filesystem::directory_iterator(*this), {});
    }
};

TEST(Saved, ARefitOrANewFileLeavesOtherReadersAlone) {
    const Scratch folder;
    const std::string path = folder.file("part");
    Index(cube()).save(path);
    {
        Index first(Index::open_mapped(path));
        const Index second(Index::open_mapped(path));
        first.refit(box(5, 6).vertices);
        EXPECT_EQ(first.contains({{0.5, 0.5, 0.5}, {5.5, 5.5, 5.5}}), (Flags{0, 1}));
        Index(blob(1)).save(path);
        EXPECT_EQ(second.contains({{0.5, 0.5, 0.5}, {5.5, 5.5, 5.5}}), (Flags{1, 0}));
        EXPECT_EQ(Index::open(path).size(), 32);
    }
    EXPECT_EQ(folder.count(), 1);
}

TEST(Saved, NothingDoneToTheFileHarmsAnOpenIndex) {
    const Scratch folder;
    const std::string path = folder.file("part");
    const Index original(blob(5));
    const Points points = moved(blob(2), {}, 1.1).vertices;
    const std::vector<double> expected = original.signed_distance(points);
    original.save(path);
    const Index index(Index::open(path));
    const std::string noise(std::filesystem::file_size(path), 'x');
    std::fstream(path, std::ios::in | std::ios::out | std::ios::binary) << noise;
    EXPECT_EQ(index.signed_distance(points), expected);
    std::filesystem::resize_file(path, 0);
    EXPECT_EQ(index.signed_distance(points), expected);
    expect_refusal([&] { return Index::open(path); }, {"not a saved index"});
    expect_refusal([&] { return Index::open_mapped(path); }, {"not a saved index"});
}

TEST(Saved, AReadOnlyFileStays) {
    const Scratch folder;
    const std::string path = folder.file("part");
    Index(cube()).save(path);
    using enum std::filesystem::perms;
    std::filesystem::permissions(path, owner_read);
    expect_refusal([&] { Index(blob(1)).save(path); }, {"cannot save", "denied"});
    EXPECT_EQ(Index::open(path).size(), 12);
    EXPECT_EQ(folder.count(), 1);
    std::filesystem::permissions(path, owner_all);
}

#ifdef _WIN32
TEST(Saved, APathMustBeUtf8) {
    const Scratch folder;
    expect_refusal([&] { Index(cube()).save(folder.string() + "/\xe9"); }, {"not UTF-8"});
    EXPECT_EQ(folder.count(), 0);
}
#endif

// Sums of the words miss half of these.
TEST(Saved, FlippedSignsAndSwappedBlocksAreRefused) {
    for_each_seed(20, [](Random& random) {
        const File whole = file_of(any_index(random));
        for (int trial = 0; trial < 50; ++trial) {
            File file = whole;
            auto& first = file[1 + random.below(file.size() - 2)].bytes;
            auto& second = file[1 + random.below(file.size() - 2)].bytes;
            if (first == second) continue;
            if (random.one_in(2)) {
                first[random.below(8) * 8 + 7] ^= 0x80;
                second[random.below(8) * 8 + 7] ^= 0x80;
            } else {
                std::swap(first, second);
            }
            expect_refusal([&] { return opened(file); }, {"damaged"});
        }
    });
}

TEST(Saved, DamageIsRefusedWithItsCause) {
    const Index index(cube());
    std::ignore = index.contains({{}});
    File file = file_of(index);
    for (std::size_t i = 0; i < file.size() * sizeof(Block); ++i) {
        std::uint8_t& byte = file[i / 64].bytes[i % 64];
        byte ^= 1 << i % 7;
        EXPECT_THROW(opened(file), gts_bb::Error) << i;
        byte ^= 1 << i % 7;
    }
    expect_refusal([&] { return opened(file, 1); }, {"cut short"});
    file[0].bytes[8] = 3;
    expect_refusal([&] { return opened(file); }, {"later format"});
    file[0].bytes[0] = 's';
    expect_refusal([&] { return opened(file); }, {"not a saved index"});
    expect_refusal([&] { return Index::open(scratch_path() + ".absent"); }, {".absent"});
    expect_refusal([&] { index.save(scratch_path() + ".absent/file"); }, {".absent"});
}

/// Under the sanitizers, a read out of bounds fails this, and a loop makes it time out.
TEST(Saved, FuzzedFilesAreRefusedOrHarmless) {
    const Index other(blob(0));
    const WithoutTraps without_traps;
    std::size_t refused = 0;
    for_each_seed(20, [&](Random& random) {
        const File whole = file_of(any_index(random));
        for (int trial = 0; trial < 40; ++trial) {
            File file = whole;
            for (std::size_t changes = 1 + random.below(3); changes > 0; --changes) {
                auto& bytes = file[random.below(file.size() - 1)].bytes;
                const std::size_t word = random.below(16) * 4;
                if (random.one_in(2))
                    bytes[word + random.below(4)] ^= 1 << random.below(8);
                else if (random.one_in(2))
                    std::fill_n(&bytes[word], 4, random.one_of({0, 0x7f, 0xff}));
                else
                    std::ranges::copy(
                        std::span(whole[random.below(file.size())].bytes).subspan(word, 4),
                        &bytes[word]);
            }
            repair_checksum(file);
            try {
                Index index = opened(file);
                std::ignore = digest_of_every_query(index, other, 20);
                index.refit(index.vertices());
            } catch (const gts_bb::Error&) {
                ++refused;
            }
            count_cases(1);
        }
    });
    EXPECT_GT(refused, 0);
}

}  // namespace

}  // namespace gts_bbox::test
