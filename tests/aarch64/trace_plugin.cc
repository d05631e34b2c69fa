// A plugin for qemu that traces the parts of a program that ask for it, on one
// thread. With the argument addresses=on it also follows loads and stores.

#include <unistd.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string_view>
#include <vector>

#include "tests/aarch64/trace_protocol.h"

// Debian ships no header for this interface. This is its version 1, of qemu 7.
extern "C" {
struct QemuBlock;
struct QemuInstruction;
using QemuId = uint64_t;

void qemu_plugin_register_vcpu_tb_trans_cb(QemuId,
                                           void (*)(QemuId, QemuBlock*));
void qemu_plugin_register_vcpu_tb_exec_cb(QemuBlock*, void (*)(unsigned, void*),
                                          int flags, void* data);
void qemu_plugin_register_vcpu_mem_cb(QemuInstruction*,
                                      void (*)(unsigned, uint32_t, uint64_t,
                                               void*),
                                      int flags, int accesses, void* data);
void qemu_plugin_register_vcpu_syscall_cb(
    QemuId, void (*)(QemuId, unsigned, int64_t, uint64_t, uint64_t, uint64_t,
                     uint64_t, uint64_t, uint64_t, uint64_t, uint64_t));
size_t qemu_plugin_tb_n_insns(const QemuBlock*);
uint64_t qemu_plugin_tb_vaddr(const QemuBlock*);
QemuInstruction* qemu_plugin_tb_get_insn(const QemuBlock*, size_t);

int qemu_plugin_version = 1;
}

namespace isokex {
namespace {

constexpr int kReadsNoRegisters = 0;
constexpr int kLoadsAndStores = 3;

bool follows_addresses = false;
bool lists = false;
Trace trace;
std::vector<TracedBlock> listing;

// Each step is a bijection, so one differing word always changes the digest.
void Mix(uint64_t& digest, uint64_t word) {
  digest = std::rotl((digest ^ word) * 0x9e3779b97f4a7c15, 29);
}

void OnBlock(unsigned /*cpu*/, void* data) {
  const TracedBlock& block = *static_cast<TracedBlock*>(data);
  trace.instructions += block.instructions;
  Mix(trace.path, block.address);
  if (lists) listing.push_back(block);
}

void OnAccess(unsigned /*cpu*/, uint32_t /*kind*/, uint64_t address,
              void* /*data*/) {
  Mix(trace.addresses, address);
}

void OnTranslation(QemuId /*id*/, QemuBlock* block) {
  const size_t count = qemu_plugin_tb_n_insns(block);
  // qemu does not say when it drops a block, so this is never freed.
  qemu_plugin_register_vcpu_tb_exec_cb(
      block, OnBlock, kReadsNoRegisters,
      new TracedBlock{qemu_plugin_tb_vaddr(block), count});
  for (size_t i = 0; follows_addresses && i < count; ++i) {
    qemu_plugin_register_vcpu_mem_cb(qemu_plugin_tb_get_insn(block, i),
                                     OnAccess, kReadsNoRegisters,
                                     kLoadsAndStores, nullptr);
  }
}

void Write(uint64_t file, const void* data, size_t size) {
  if (write(static_cast<int>(file), data, size) != static_cast<ssize_t>(size))
    std::abort();
}

void OnSystemCall(QemuId /*id*/, unsigned /*cpu*/, int64_t number,
                  uint64_t command, uint64_t file, auto... /*others*/) {
  if (number != kTraceCall) return;
  if (TraceCommand{command} == TraceCommand::kStop) {
    Write(file, &trace, sizeof trace);
    Write(file, listing.data(), listing.size() * sizeof(TracedBlock));
  }
  lists = TraceCommand{command} == TraceCommand::kStartListing;
  trace = {};
  listing.clear();
}

}  // namespace
}  // namespace isokex

extern "C" int qemu_plugin_install(QemuId id, const void* /*info*/, int argc,
                                   char** argv) {
  isokex::follows_addresses =
      argc > 0 && std::string_view(argv[0]) == "addresses=on";
  qemu_plugin_register_vcpu_tb_trans_cb(id, isokex::OnTranslation);
  qemu_plugin_register_vcpu_syscall_cb(id, isokex::OnSystemCall);
  return 0;
}
