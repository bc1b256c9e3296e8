#pragma once

#include <glib.h>

#include <string>
#include <utility>
#include <vector>

namespace gts_bbox::test {

/// Collects the criticals of the domain "Gts" while it lives.
class LogCapture {
public:
    LogCapture() : id_(g_log_set_handler("Gts", G_LOG_LEVEL_CRITICAL, record, &messages_)) {}
    LogCapture(const LogCapture&) = delete;
    LogCapture& operator=(const LogCapture&) = delete;
    ~LogCapture() { g_log_remove_handler("Gts", id_); }

    /// Those since the last call.
    std::vector<std::string> take() { return std::exchange(messages_, {}); }

private:
    static void record(const gchar*, GLogLevelFlags, const gchar* message, gpointer messages) {
        static_cast<std::vector<std::string>*>(messages)->emplace_back(message);
    }

    std::vector<std::string> messages_;
    guint id_;
};

/// What `write(file)` writes.
template <class Write>
std::string text_from(Write write) {
    char* buffer = nullptr;
    std::size_t size = 0;
    FILE* file = open_memstream(&buffer, &size);
    write(file);
    std::fclose(file);
    std::string text(buffer, size);
    std::free(buffer);
    return text;
}

}  // namespace gts_bbox::test
