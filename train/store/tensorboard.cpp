#include "train/store/tensorboard.h"

#include <unistd.h>

#include <bit>
#include <chrono>

#include "core/os/files.h"

namespace stonezero {
namespace {

// Protocol buffers' wire types.
enum Wire : uint8_t { kVarint = 0, kEightBytes = 1, kSized = 2, kFourBytes = 5 };

double wall_time() {
  return std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
}

template <class T>
std::string bytes_of(T value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

std::string varint(uint64_t value) {
  std::string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

std::string field(int number, Wire wire, const std::string& bytes) {
  return varint((number << 3) | wire) + (wire == kSized ? varint(bytes.size()) : "") + bytes;
}

// Castagnoli's polynomial, which zlib lacks. An event has a few hundred bytes.
uint32_t crc32c(std::string_view bytes) {
  uint32_t crc = ~0U;
  for (const char byte : bytes) {
    crc ^= static_cast<uint8_t>(byte);
    for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * 0x82F63B78U);
  }
  return ~crc;
}

std::string with_checksum(const std::string& bytes) {
  return bytes + bytes_of(std::rotr(crc32c(bytes), 15) + 0xA282EAD8U);
}

std::string event_record(const std::string& fields) {
  const std::string event = field(1, kEightBytes, bytes_of(wall_time())) + fields;
  return with_checksum(bytes_of(uint64_t{event.size()})) + with_checksum(event);
}

}  // namespace

EventFile::EventFile(const std::filesystem::path& folder)
    : path_(folder / formatted("events.out.tfevents.{:.3f}.{}", wall_time(), getpid())),
      unwritten_(event_record(field(3, kSized, "brain.Event:2"))) {}

// A SessionLog whose status is START. TensorBoard passes over the first one in a folder, and older
// files may have none, so there are two.
void EventFile::discard_from(int64_t step) {
  const std::string start = event_record(field(2, kVarint, varint(step)) +
                                         field(7, kSized, field(1, kVarint, varint(1))));
  unwritten_ += start + start;
}

void EventFile::add(int64_t step, const std::map<std::string, double>& scalars) {
  std::string summary;
  for (const auto& [tag, value] : scalars) {
    summary +=
        field(1, kSized,
              field(1, kSized, tag) + field(2, kFourBytes, bytes_of(static_cast<float>(value))));
  }
  unwritten_ += event_record(field(2, kVarint, varint(step)) + field(5, kSized, summary));
}

void EventFile::write() {
  append_to_file(path_, unwritten_);
  unwritten_.clear();
}

}  // namespace stonezero
