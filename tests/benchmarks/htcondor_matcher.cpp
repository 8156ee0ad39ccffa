// Matches ads through the same calls into HTCondor's libraries that its negotiator makes.
#include "tests/benchmarks/htcondor_matcher.h"

#include <classad/classad_distribution.h>
#include <memory>
#include <sstream>
#include <string>

// In libcondor_utils, whose headers are not installed.
bool IsAMatch(classad::ClassAd *job, classad::ClassAd *slot);
int EvalFloat(const char *name, classad::ClassAd *my, classad::ClassAd *target, double &value);

namespace
{

void *create_ad(const char *lines, bool is_job)
{
    // A daemon's defaults.
    classad::SetOldClassAdSemantics(true);
    classad::ClassAdSetExpressionCaching(true);
    auto ad = std::make_unique<classad::ClassAd>();
    std::istringstream stream(lines);
    for (std::string line; std::getline(stream, line);) {
        if (!line.empty() && !ad->Insert(line)) {
            return nullptr;
        }
    }
    // The negotiator folds an ad's own attributes into its Requirements, once in each cycle.
    std::string problem;
    const bool is_folded =
        is_job ? classad::MatchClassAd::OptimizeLeftAdForMatchmaking(ad.get(), &problem)
               : classad::MatchClassAd::OptimizeRightAdForMatchmaking(ad.get(), &problem);
    return is_folded ? ad.release() : nullptr;
}

void destroy_ad(void *ad)
{
    delete static_cast<classad::ClassAd *>(ad);
}

bool match(void *job, void *slot, double *rank)
{
    auto *job_ad = static_cast<classad::ClassAd *>(job);
    auto *slot_ad = static_cast<classad::ClassAd *>(slot);
    if (!IsAMatch(job_ad, slot_ad)) {
        return false;
    }
    if (EvalFloat("Rank", job_ad, slot_ad, *rank) == 0) {
        *rank = 0;
    }
    return true;
}

} // namespace

extern "C" const matcher htcondor_matcher = {create_ad, destroy_ad, match};
