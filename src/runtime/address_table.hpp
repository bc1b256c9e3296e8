#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <new>

namespace gts_bbox {

/// A map from addresses that takes no lock, so it survives `fork` and never stalls a reader.
/// Entries are reused but never freed. Only one thread at a time may insert or take any one key.
template <class Value>
class AddressTable {
public:
    [[nodiscard]] Value* find(const void* key) const {
        const Entry* entry = entry_of(key);
        return entry == nullptr ? nullptr : entry->value;
    }

    /// Returns false if there is no memory. The key must be absent.
    bool insert(const void* key, Value* value) {
        std::atomic<Entry*>& head = buckets_[bucket_of(key)];
        for (Entry* entry = head; entry != nullptr; entry = entry->next) {
            if (const void* vacant = nullptr; entry->key.compare_exchange_strong(vacant, key)) {
                entry->value = value;
                return true;
            }
        }
        auto* entry = new (std::nothrow) Entry{key, value, head};
        if (entry == nullptr) return false;
        while (!head.compare_exchange_weak(entry->next, entry)) continue;
        return true;
    }

    /// Removes the key, and returns its value; or null if it had none.
    Value* take(const void* key) {
        Entry* entry = entry_of(key);
        if (entry == nullptr) return nullptr;
        Value* value = entry->value;
        entry->key = nullptr;
        return value;
    }

private:
    static constexpr unsigned bucket_bits = 12;

    struct Entry {
        std::atomic<const void*> key;  ///< null if vacant
        Value* value;
        Entry* next;
    };

    static std::size_t bucket_of(const void* key) {
        return reinterpret_cast<std::uintptr_t>(key) * 0x9e3779b97f4a7c15 >> (64 - bucket_bits);
    }

    [[nodiscard]] Entry* entry_of(const void* key) const {
        Entry* entry = key == nullptr ? nullptr : buckets_[bucket_of(key)].load();
        while (entry != nullptr && entry->key != key) entry = entry->next;
        return entry;
    }

    std::array<std::atomic<Entry*>, std::size_t{1} << bucket_bits> buckets_{};
};

}  // namespace gts_bbox
