// Saving and opening an index.
#include <cstring>
#include <system_error>

#include "index/index.hpp"
#include "model/saved/file.hpp"

using namespace gts_bbox;

namespace {

/// The step that failed, if it has a name, and the system's message.
const char* reason_of(const std::system_error& error) {
    return error.what() + std::strspn(error.what(), ": ");
}

/// Runs `work`, and names the file in its failures.
template <class Work>
auto with_file(const char* name, const char* verb, Work work) {
    try {
        return work();
    } catch (const saved::BadFile& bad) {
        fail(GTS_BB_ERROR_FORMAT, "%.300s %s", name, bad.cause);
    } catch (const std::system_error& error) {
        last_system_error() = error.code().default_error_condition().value();
        fail(GTS_BB_ERROR_FILE, "cannot %s %.300s: %s", verb, name, reason_of(error));
    }
}

/// `read(execution)` gives the model.
template <class Read>
GtsBBIndex* open_index(const char* name, const GtsBBOptions* options, Read read) {
    const Call call(options, option::none, 1);
    auto index = std::make_unique<GtsBBIndex>(
        with_file(name, "open", [&] { return read(call.execution()); }));
    call.execution().report(1, 1);
    return index.release();
}

}  // namespace

GtsBBStatus gts_bb_index_save(const GtsBBIndex* index, const char* path,
                              const GtsBBOptions* options) {
    return guarded(__func__, [&] {
        const Model& model = required(index, "index").model();
        const Call call(options, option::none, 1);
        with_file(&required(path, "path"), "save", [&] {
            system::replace_file(path, [&](system::Write write) {
                saved::write_model(model, saved::Contents::with_cache, write);
                call.execution().report(1, 1);  // while cancelling still leaves the old file
            });
        });
    });
}

GtsBBStatus gts_bb_index_open(const char* path, const GtsBBOptions* options, GtsBBIndex** index) {
    return guarded(__func__, [&] {
        GtsBBIndex*& result = cleared_output(index, "index");
        result = open_index(&required(path, "path"), options, [&](const Execution& execution) {
            system::InputFile file(path);
            return saved::read_model(file, execution);
        });
    });
}

GtsBBStatus gts_bb_index_open_mapped(const char* path, const GtsBBOptions* options,
                                     GtsBBIndex** index) {
    return guarded(__func__, [&] {
        GtsBBIndex*& result = cleared_output(index, "index");
        result = open_index(&required(path, "path"), options, [&](const Execution& execution) {
            const system::InputFile file(path);
            return saved::read_model({file.map(), file.size()}, execution);
        });
    });
}

GtsBBStatus gts_bb_index_open_memory(const void* data, size_t size, const GtsBBOptions* options,
                                     GtsBBIndex** index) {
    return guarded(__func__, [&] {
        GtsBBIndex*& result = cleared_output(index, "index");
        const auto* bytes = static_cast<const std::byte*>(data);
        if (size > 0) required(bytes, "data");
        result = open_index("the data", options, [&](const Execution& execution) {
            return saved::read_model({{bytes, [](const std::byte*) {}}, size}, execution);
        });
    });
}
