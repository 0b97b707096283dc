#pragma once

#include <span>
#include <string>

#include "genome/feature.hpp"

namespace mediant {

// Gives features the position, and the name if they lack one, that a file has for their ID: a
// table with IDs, chromosomes and positions, a phenotype BED, an Illumina manifest or an .epi.
// A gene's version (the .5 of ENSG00000227232.5) need not agree. Finding none is an error.
void locate_features(const std::string& path, std::span<Feature> features);

// The features of an .epi file.
std::vector<Feature> read_epi(const std::string& path);

}  // namespace mediant
