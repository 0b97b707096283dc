#pragma once

#include <memory>
#include <string>
#include <vector>

#include "pipeline/study/data_set.hpp"
#include "pipeline/study/source_opener.hpp"

namespace mediant {

struct ListedOutcome {
  DataSource source;
  std::string category;
};

// Each path of `given`, and then each row of the table `list`, if there is one.
std::vector<ListedOutcome> list_outcomes(const DataSource& given, const std::string& list);

// A data set for each trait or QTL study. `chosen` limits the features of the latter.
std::vector<std::unique_ptr<DataSet>> load_outcome(const DataSource& source,
                                                   const FeatureList& chosen, SourceOpener& opener,
                                                   const LoadContext& context);

}  // namespace mediant
