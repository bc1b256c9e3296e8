// A saved index. docs/saving.md describes the format.
#pragma once

#include "model/model.hpp"
#include "model/saved/stream.hpp"

namespace gts_bbox::saved {

enum class Contents { geometry, with_cache };
void write_model(const Model& model, Contents contents, system::Write write);

/// The bytes of a file.
struct Memory {
    std::shared_ptr<const std::byte> data;
    std::size_t size = 0;
};

/// These throw `BadFile`. The model may go on using the memory, but has its own copy of the file.
std::unique_ptr<Model> read_model(Memory memory, const Execution& execution);
std::unique_ptr<Model> read_model(system::InputFile& file, const Execution& execution);

}  // namespace gts_bbox::saved
