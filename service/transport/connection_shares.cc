#include "service/transport/connection_shares.h"

#include <algorithm>
#include <chrono>
#include <tuple>
#include <utility>

namespace isokex {
namespace {

// Strangers, and connections that have made no call, have this one between
// them.
constexpr Share kUnclaimed;
// One of those is spared for this long, since it may be in its handshake.
constexpr std::chrono::seconds kTimeToCall(1);
// A newcomer whose owner is unknown has this share, which holds nothing.
constexpr Share kUnknown = {.id = 1};
// Once there are more unclaimed connections, such newcomers replace only those.
// So strangers can take no more than this from the callers.
constexpr size_t kMaxUnclaimed = 16;

bool EndIfChosen(const AcceptedSocket* chosen) {
  if (chosen != nullptr) HangUp(*chosen);
  return chosen != nullptr;
}

}  // namespace

void ConnectionShares::SetPort(int port) {
  const std::scoped_lock lock(mutex_);
  port_ = port;
}

void ConnectionShares::Note(std::string peer, const Share& share) {
  const std::scoped_lock lock(mutex_);
  Share& owner = owners_[std::move(peer)];
  if (share.id != kUnclaimed.id) owner = share;
}

bool ConnectionShares::MakeRoomFor(const std::optional<Share>& share) {
  const std::scoped_lock lock(mutex_);
  const std::vector<AcceptedSocket> open = AddAndListIfFull();
  return open.empty() || (share && EndIfChosen(ChooseToEnd(open, *share)));
}

bool ConnectionShares::MakeRoomForUnknown() {
  const std::scoped_lock lock(mutex_);
  const std::vector<AcceptedSocket> open = AddAndListIfFull();
  if (open.empty()) return true;
  std::vector<const AcceptedSocket*> unclaimed;
  for (const AcceptedSocket& socket : open) {
    const auto owner = owners_.find(socket.peer);
    if (owner == owners_.end() || owner->second.id == kUnclaimed.id) {
      unclaimed.push_back(&socket);
    }
  }
  return EndIfChosen(
      unclaimed.size() > kMaxUnclaimed
          ? std::ranges::max(unclaimed, {}, &AcceptedSocket::silent_for)
          : ChooseToEnd(open, kUnknown));
}

std::vector<AcceptedSocket> ConnectionShares::AddAndListIfFull() {
  if (++open_at_most_ <= limit_) return {};

  std::vector<AcceptedSocket> open = ListAcceptedSockets(port_);
  decltype(owners_) still_open;
  for (const AcceptedSocket& socket : open) {
    still_open.insert(owners_.extract(socket.peer));
  }
  owners_ = std::move(still_open);
  open_at_most_ = open.size();
  if (open.size() <= limit_) return {};

  --open_at_most_;  // Either this connection or another ends now.
  return open;
}

// It takes the longest silent one of the share that holds most for its weight.
const AcceptedSocket* ConnectionShares::ChooseToEnd(
    const std::vector<AcceptedSocket>& open, const Share& share) const {
  ShareLedger held;
  std::vector<std::pair<const AcceptedSocket*, Share>> candidates;
  for (const AcceptedSocket& socket : open) {
    const auto owner = owners_.find(socket.peer);
    if (owner == owners_.end() && socket.silent_for < kTimeToCall) continue;
    candidates.emplace_back(
        &socket, owner != owners_.end() ? owner->second : kUnclaimed);
    held.Add(candidates.back().second, 1);
  }
  const auto load = [&](const Share& of, int more) {
    return static_cast<double>(held.HeldBy(of) + more) / of.weight;
  };
  const AcceptedSocket* chosen = nullptr;
  std::pair most(0.0, std::chrono::milliseconds::zero());
  for (const auto& [socket, owner] : candidates) {
    // Whatever the weights, a caller keeps its last connection and gets a
    // first.
    if (held.HeldBy(owner) == 1 && owner.id != kUnclaimed.id) continue;
    // The owner must hold more than the newcomer would, or they would take
    // turns.
    if (held.HeldBy(share) > 0 && load(owner, 0) <= load(share, 1)) continue;
    const std::pair rank(load(owner, 0), socket->silent_for);
    if (rank > most) std::tie(chosen, most) = std::pair(socket, rank);
  }
  return chosen;
}

}  // namespace isokex
