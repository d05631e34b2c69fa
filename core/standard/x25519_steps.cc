#include "core/standard/x25519_steps.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "core/base/words.h"
#include "core/standard/lanes/block.h"

namespace isokex {
namespace {

constexpr Words<4> kCurve25519Prime = WordsFromHex<4>(
    "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed");

// These are the x of the points whose order divides 8, on the curve or on its
// twist.
constexpr Words<4> kOfSmallOrder[] = {
    {0},
    {1},
    WordsFromHex<4>(
        "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffec"),
    WordsFromHex<4>(
        "00b8495f16056286fdb1329ceb8d09da6ac49ff1fae35616aeb8413b7c7aebe0"),
    WordsFromHex<4>(
        "57119fd0dd4e22d8868e1c58c45c44045bef839c55b1d0b1248c50a3bc959c5f")};

struct Ladders {
  size_t lanes = 0;
  void (*run)(x25519::Block&) = nullptr;
};

// Any of the vector kernels takes as long as two or three of AWS-LC's ladders.
constexpr size_t kFewestLaddersInLanes = 3;

Ladders LaddersOf([[maybe_unused]] Backend backend) {
#ifdef __x86_64__
  if (backend == Backend::kAvx2) return {4, x25519::RunLaddersOnAvx2};
  if (backend == Backend::kAvx512F) return {8, x25519::RunLaddersOnAvx512F};
  if (backend == Backend::kAvx512Ifma)
    return {8, x25519::RunLaddersOnAvx512Ifma};
#endif
  return {};
}

void RunInLanes(const Ladders& ladders, size_t count,
                const ByteView* private_keys, const ByteView* points,
                X25519Value* secrets) {
  x25519::Block block = {};
  for (size_t lane = 0; lane < count; ++lane) {
    const Words<4> scalar = WordsFromBytes<4>(private_keys[lane]);
    const Words<4> point = WordsFromBytes<4>(points[lane]);
    for (size_t i = 0; i < scalar.size(); ++i) {
      block.scalar[i][lane] = scalar[i];
      block.point[i][lane] = point[i];
    }
  }
  ladders.run(block);
  for (size_t lane = 0; lane < count; ++lane) {
    Words<4> secret;
    for (size_t i = 0; i < secret.size(); ++i) secret[i] = block.point[i][lane];
    WordsToBytes(secret, secrets[lane]);
  }
}

}  // namespace

absl::Status RequireCanonicalX25519(std::string_view field, ByteView point) {
  if (LessBit(WordsFromBytes<4>(point), kCurve25519Prime))
    return absl::OkStatus();
  return Refusal(
      Reason::kNonCanonical,
      absl::StrCat(field,
                   " is not canonical: its X25519 point is not below 2^255 - "
                   "19, so the two sides would get different secrets"));
}

absl::Status RefuseSmallOrderX25519Vartime(std::string_view field,
                                           ByteView point) {
  Words<4> x = WordsFromBytes<4>(point);
  x.back() &= ~(uint64_t{1} << 63);
  if (std::ranges::count(kOfSmallOrder, ReduceOnce(x, kCurve25519Prime)) == 0)
    return absl::OkStatus();
  return Refusal(Reason::kWrongPointOrder,
                 absl::StrCat(field, " has an X25519 point of low order"));
}

WipedArray<X25519Value> X25519Secrets(const Resources& resources,
                                      const WipedArray<ByteView>& private_keys,
                                      const WipedArray<ByteView>& points) {
  const Ladders ladders =
      resources.in_lanes ? LaddersOf(resources.backend) : Ladders();
  WipedArray<X25519Value> secrets(points.size());
  for (size_t next = 0; next < secrets.size();) {
    const size_t count = std::min(ladders.lanes, secrets.size() - next);
    if (count >= kFewestLaddersInLanes) {
      RunInLanes(ladders, count, &private_keys[next], &points[next],
                 &secrets[next]);
      next += count;
    } else {
      WriteX25519Secret(private_keys[next], points[next], secrets[next]);
      ++next;
    }
  }
  return secrets;
}

PerCall<X25519Value> X25519Secrets(const Pass& pass,
                                   const PerCall<ByteView>& private_keys,
                                   const PerCall<ByteView>& points) {
  return pass.InLanes(
      [&](const WipedArray<ByteView>& keys, const WipedArray<ByteView>& peers) {
        return X25519Secrets(pass.resources(), keys, peers);
      },
      private_keys, points);
}

}  // namespace isokex
