#include "operations/study/study.h"

#include <openssl/bn.h>

#include <memory>
#include <new>
#include <string>

#include "absl/status/status_macros.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "core/engine/study.h"
#include "keys/files/party.h"

namespace isokex {
namespace {

using Json = nlohmann::ordered_json;

std::string Decimal(ByteView little_endian) {
  const std::unique_ptr<BIGNUM, decltype(&BN_clear_free)> number(
      BN_lebin2bn(little_endian.data(), static_cast<int>(little_endian.size()),
                  nullptr),
      BN_clear_free);
  char* const digits = number != nullptr ? BN_bn2dec(number.get()) : nullptr;
  if (digits == nullptr) throw std::bad_alloc();
  std::string text = digits;
  OPENSSL_free(digits);
  return text;
}

// Writes the elements of one suite's field.
class ElementWriter {
 public:
  explicit ElementWriter(const IsogenyParameters& parameters)
      : prime_bytes_(parameters.prime.size()) {}

  // The decimal form is SageMath's, in a field whose generator has i^2 = -1.
  void Add(const std::string& name, ByteView element, Json& object) const {
    object[name] = absl::BytesToHexString(AsString(element));
    object[name + "_decimal"] =
        element.size() == prime_bytes_
            ? Decimal(element)
            : absl::StrCat(Decimal(element.last(prime_bytes_)), "*i + ",
                           Decimal(element.first(prime_bytes_)));
  }

  void Add(const CurveInfo& curve, Json& object) const {
    Add("curve_a", curve.a, object);
    Add("j_invariant", curve.j_invariant, object);
  }

  Json Points(const PointTriple& x) const {
    Json points;
    Add("x_p", x[0], points);
    Add("x_q", x[1], points);
    Add("x_p_minus_q", x[2], points);
    return points;
  }

 private:
  size_t prime_bytes_;
};

}  // namespace

absl::StatusOr<Json> DescribeParameters(Suite suite, EngineOptions options) {
  ABSL_ASSIGN_OR_RETURN(const auto parameters, ParametersOf(suite, options));
  const ElementWriter writer(parameters);
  Json described = {{"p_decimal", Decimal(parameters.prime)}};
  writer.Add(parameters.start, described);
  for (const TorsionInfo& torsion : parameters.torsions) {
    described["roles"][torsion.role == Role::kAlice ? "alice" : "bob"] = {
        {"ell", torsion.ell},
        {"exponent", torsion.exponent},
        {"generators", writer.Points(torsion.generators)}};
  }
  for (const DegreeBatch& batch : parameters.batches) {
    described["batches"].push_back(
        {{"degrees", batch.degrees}, {"bound", batch.bound}});
  }
  return described;
}

absl::StatusOr<Json> DescribePublicKey(Suite suite, Role role,
                                       ByteView public_key,
                                       EngineOptions options) {
  ABSL_ASSIGN_OR_RETURN(const auto parameters, ParametersOf(suite, options));
  ABSL_ASSIGN_OR_RETURN(const KeyGeometry key,
                        InspectKey(suite, role, public_key, options));
  const ElementWriter writer(parameters);
  Json described;
  writer.Add(key.curve, described);
  if (key.points) described["points"] = writer.Points(*key.points);
  if (key.coordinates) {
    described["basis"] = writer.Points(key.coordinates->basis);
    for (const Bytes& scalar : key.coordinates->scalars)
      described["scalars_decimal"].push_back(Decimal(scalar));
  }
  return described;
}

absl::StatusOr<Json> DescribeWalkVartime(
    Suite suite, Role role, ByteView private_key,
    std::optional<ByteView> peer_public_key, EngineOptions options) {
  ABSL_ASSIGN_OR_RETURN(const auto parameters, ParametersOf(suite, options));
  if (const auto owner = Party::Of(suite, role);
      owner.ok() && owner->LooksSealed(private_key)) {
    return Refusal(Reason::kBadField,
                   "the key is sealed, and a trace would reveal it");
  }
  ABSL_ASSIGN_OR_RETURN(
      const auto walk,
      TraceWalkVartime(suite, role, private_key, peer_public_key, options));
  const ElementWriter writer(parameters);
  Json steps = Json::array();
  for (const WalkStep& step : walk) {
    Json& described = steps.emplace_back(Json{{"degree", step.degree}});
    writer.Add(step.curve, described);
    if (!step.kernel_x.empty())
      writer.Add("kernel_x", step.kernel_x, described);
    if (!parameters.batches.empty()) described["on_twist"] = step.on_twist;
  }
  return Json{{"steps", steps}, {"p_decimal", Decimal(parameters.prime)}};
}

}  // namespace isokex
