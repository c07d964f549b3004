#include "services/session/encounter_lease.hpp"

#include "services/session/ledger_waits.hpp"
#include "sim/core/reasons.hpp"

namespace packraid::services {
namespace {

constexpr int renewals_per_lease = 4;
/// The rest allows for the seconds that the ledger's clock skips in a crash.
constexpr double safe_share_of_lease = 0.6;

/// Whether the ledger itself has said no, rather than a limit, a proxy or the network.
bool is_ledgers_refusal(const Error& error) {
  return error.code == Code::failed_precondition || error.code == Code::not_found ||
         has_reason(error, "LEDGER_DAMAGED");
}

}  // namespace

EncounterLease::EncounterLease(std::shared_ptr<client::Channel> ledger, v1::RenewLiveEncounterRequest attempt,
                               Millis length)
    : ledger_(std::move(ledger), one_try),
      attempt_(std::move(attempt)),
      length_(length),
      confirmed_as_of_(ledger_.channel()->now()) {}

template <class Reply, class Send>
std::optional<Result<Reply>> EncounterLease::poll(std::optional<client::Pending<Reply>>& call, Send send) {
  const Micros now = ledger_.channel()->now();
  if (!call && now >= send_at_) {
    sent_at_ = now;
    call = send();
  }
  std::optional<Result<Reply>> answer = call ? call->poll() : std::nullopt;
  if (!answer) return std::nullopt;
  call.reset();
  if (answer->ok() || is_ledgers_refusal(answer->error())) {
    backoff_.reset();
    return answer;
  }
  send_at_ = backoff_.next_attempt(now);
  return std::nullopt;
}

Status EncounterLease::renew() {
  const auto answer = poll(renewing_, [this] { return ledger_.renew_live_encounter(attempt_); });
  if (!answer) return {};
  if (!answer->ok()) return answer->error();
  confirmed_ = true;
  confirmed_as_of_ = sent_at_;
  send_at_ = sent_at_ + length_ / renewals_per_lease;
  return {};
}

bool EncounterLease::is_safe() const {
  return confirmed_ && unconfirmed_for() < length_ * safe_share_of_lease;
}

std::optional<Result<v1::ReportLiveEncounterReply>> EncounterLease::report(v1::LiveOutcome outcome) {
  if (report_id_.empty()) {
    report_id_ = client::new_request_id();
    renewing_.reset();  // Its refusal could mean that the report has arrived.
    send_at_ = {};
  }
  return poll(reporting_, [&] {
    v1::ReportLiveEncounterRequest request;
    request.set_request_id(report_id_);
    request.set_hideout_id(attempt_.hideout_id());
    request.set_raid_id(attempt_.raid_id());
    request.set_attempt(attempt_.attempt());
    request.set_outcome(outcome);
    return ledger_.report_live_encounter(request);
  });
}

}  // namespace packraid::services
