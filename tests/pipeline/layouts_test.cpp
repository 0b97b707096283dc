#include <gmock/gmock.h>

#include <set>

#include "support/text_study.hpp"

// One study, written in each layout with shuffled rows, swapped alleles and per-allele effects,
// gives the same results.
namespace mediant::testing {
namespace {

struct LayoutCase {
  std::string name;  // as the log gives it
  std::string header;
  std::string pattern;  // '|' stands for a tab, here and in the header
  std::string flags;
  bool has_frequency = true;
};

std::string with_tabs(std::string text) {
  std::ranges::replace(text, '|', '\t');
  return text;
}

// `role` is "--exposure" or "--outcome", and `other` the rest of the analysis.
void check_layout(const LayoutCase& layout, EffectRows rows, const std::string& role,
                  const std::string& other) {
  SCOPED_TRACE(layout.header + layout.pattern);
  if (layout.flags.find("-n 30000") != std::string::npos) {
    for (EffectRow& row : rows) row.n = 30000;
  }
  write_file("data.plain", as_plain_table(rows));
  const auto expected =
      mr_estimates(other + role + " data.plain" +
                   (layout.has_frequency ? "" : " --columns id=rsid,frequency=none"));
  write_file("data.txt",
             as_text(scrambled(rows, 1), with_tabs(layout.header), with_tabs(layout.pattern)));
  expect_same_rows(mr_estimates(other + role + " data.txt " + layout.flags), expected, 1e-5);
  EXPECT_THAT(read_file("out.log"), ::testing::HasSubstr("data.txt: " + layout.name));
}

std::vector<LayoutCase> consortium_layouts() {
  const std::string n = "--outcome-n 30000";
  return {
      {"GWAS-SSF",
       "chromosome|base_pair_location|effect_allele|other_allele|beta|standard_error|effect_allele_"
       "frequency|p_value|variant_id|rsid|n",
       "22|{pos}|{ea}|{oa}|{beta}|{se}|{f}|{p}|22_{pos}_{oa}_{ea}|#NA|{n}"},
      {"GWAS Catalog, harmonised layout",
       "chromosome|base_pair_location|effect_allele|other_allele|hazard_ratio|standard_error|"
       "effect_allele_frequency|neg_log_10_p_value|rsid|hm_code",
       "22|{pos}|{ea}|{oa}|{ratio}|{se}|{f}|{log10p}|{id}|10", n},
      {"GWAS Catalog, harmonised before",
       "hm_variant_id|hm_rsid|hm_chrom|hm_pos|hm_other_allele|hm_effect_allele|hm_beta|hm_odds_"
       "ratio|hm_ci_lower|hm_ci_upper|hm_effect_allele_frequency|hm_code|variant_id|effect_allele|"
       "other_allele|effect_allele_frequency|beta|standard_error",
       "22_{pos}_{oa}_{ea}|{id}|22|{pos}|{oa}|{ea}|NA|{ratio}|{lower}|{upper}|{f}|11|{id}|{oa}|{ea}"
       "|{other_f}|NA|NA",
       n},
      {"GWAS-VCF",
       "##fileformat=VCFv4.2\n##SAMPLE=<ID=t,TotalControls=400.0,TotalCases=100.0>\n#CHROM|POS|ID|"
       "REF|ALT|QUAL|FILTER|INFO|FORMAT|t",
       "22|{pos}|{id}|{oa}|ACC,{ea}|.|PASS|.|ES:SE:LP:AF:SS:ID|1,{beta}:1,{se}:1,{log10p}:0.1,{f}:"
       "9,{everyone}:{id}"},
      {"GCTA .ma", "SNP A1 A2 freq b se p N", "{id} {ea} {oa} {f} {beta} {se} 0 {n}"},
      {"Neale lab",
       "variant|minor_allele|minor_AF|low_confidence_variant|n_complete_samples|AC|ytx|beta|se|"
       "tstat|pval",
       "22:{pos}:{oa}:{ea}|{minor}|{maf}|false|{n}|{ac}|1|{beta}|{se}|{z}|{p}\n22:{pos}:{oa}:{ea}|"
       "A|0|true|9|1|1|1|1|1|0.3173"},
      {"FinnGen",
       "#chrom|pos|ref|alt|rsids|nearest_genes|pval|mlogp|beta|sebeta|af_alt|af_alt_cases",
       "22|{pos}|{oa}|{ea}||A,B|{p}|{log10p}|{beta}|{se}|{f}|0.5", n},
      {"PGC daner", "CHR|SNP|BP|A1|A2|FRQ_A_100|FRQ_U_400|INFO|OR|SE|P|ngt|Nca|Nco|Neff",
       "22|{id}|{pos}|{ea}|{oa}|0.5|{f}|1|{ratio}|{se}|{p}|0|{cases}|{controls}|7"},
      {"LDSC", "SNP|A1|A2|Z|N", "{id}|{ea}|{oa}|{z}|{n:.1f}", "", false},
      {"COVID-19 HGI",
       "#CHR|POS|REF|ALT|SNP|all_meta_N|all_inv_var_meta_beta|all_inv_var_meta_sebeta|all_inv_var_"
       "meta_p|all_inv_var_meta_cases|all_inv_var_meta_controls|all_meta_AF|rsid",
       "22|{pos}|{oa}|{ea}|22:{pos}:{oa}:{ea}|12|{beta}|{se}|{p}|{cases}|{controls}|{f}|{id}"},
  };
}

std::vector<LayoutCase> program_layouts() {
  const std::string n = "--outcome-n 30000";
  return {
      {"REGENIE", "CHROM GENPOS ID ALLELE0 ALLELE1 A1FREQ INFO N TEST BETA SE CHISQ LOG10P EXTRA",
       "22 {pos} {id} {oa} {ea} {f} 1 {n} ADD {beta} {se} 1 {log10p} NA"},
      {"REGENIE or UKB-PPP",
       "CHROM GENPOS ID ALLELE0 ALLELE1 A1FREQ INFO N TEST BETA SE CHISQ LOG10P EXTRA",
       "22 {moved} 22:{pos}:{oa}:{ea}:imp:v1 {oa} {ea} {f} 1 {n} ADD {beta} {se} 1 {log10p} NA"},
      {"SAIGE",
       "CHR|POS|MarkerID|Allele1|Allele2|AC_Allele2|AF_Allele2|BETA|SE|Tstat|var|p.value|p.value."
       "NA|N_case|N_ctrl",
       "22|{pos}|{id}|{oa}|{ea}|{ac}|{f}|{beta}|{se}|9|9|{p}|1|{cases}|{controls}"},
      {"BOLT-LMM", "SNP|CHR|BP|GENPOS|ALLELE1|ALLELE0|A1FREQ|F_MISS|BETA|SE|P_BOLT_LMM_INF",
       "{id}|22|{pos}|0.1|{ea}|{oa}|{f}|0|{beta}|{se}|{p:.1E}", n},
      {"PLINK 2", "#CHROM|POS|ID|REF|ALT|A1|TEST|OBS_CT|BETA|SE|T_STAT|P|ERRCODE",
       "22|{pos}|{id}|{ea}|{oa}|{ea}|ADD|{n}|{beta}|{se}|{z}|{p}|.\n22|{pos}|{id}|{ea}|{oa}|{ea}|"
       "AGE|{n}|1|1|1|0.3173|.",
       "", false},
      {"PLINK 2",
       "#CHROM|POS|ID|REF|ALT|A1|OMITTED|A1_FREQ|FIRTH?|TEST|OBS_CT|OR|LOG(OR)_SE|Z_STAT|P",
       "22|{pos}|{id}|{oa}|{ea}|{ea}|{oa}|{f}|N|ADD|{n}|{ratio}|{se}|{z}|{p}"},
      {"METAL layout", "MarkerName|Allele1|Allele2|Freq1|FreqSE|Effect|StdErr|P-value|Direction",
       "22:{pos}|{ea_lower}|{oa_lower}|{f}|0|{beta}|{se}|{p}|+-", n},
      {"METAL by sample size", "MarkerName|Allele1|Allele2|Weight|Zscore|P-value|Direction",
       "{id}|{ea_lower}|{oa_lower}|{n:.2f}|{z}|{p}|+?", "", false},
      {"deCODE",
       "Chrom|Pos|Name|rsids|effectAllele|otherAllele|Beta|Pval|minus_log10_pval|SE|N|ImpMAF",
       "chr22|{pos}|chr22:{pos}:{ea}:{oa}|NA|{ea}|{oa}|{beta}|{p}|{log10p}|{se}|{n}|{maf}", "",
       false},
      {"A1 and A2, settled", "SNP CHR BP A1 A2 FREQ_A1 EFFECT_A1 SE P",
       "{id}|chr22|{pos}|{ea}|{oa}|{f}|{beta}|{se}|{p}", n},
      {"common column names", "n;EAF;Beta;mlogp;nea;ea;rsID",
       "{n};{f};{beta};{log10p};{oa};{ea};{id}"},
      {"common column names", "marker,Allele1,Allele2,slope,err,size",
       "{id},{oa},{ea},{beta},{se},{n}",
       "--columns effect_allele=Allele2,other_allele=Allele1,se=err,n=size", false},
  };
}

std::vector<LayoutCase> qtl_layouts() {
  const std::string n = "--exposure-n 30000";
  return {
      {"GoDMC",
       R"("cpg","snp","beta_a1","se","pval","samplesize","allele1","allele2","freq_a1","cistrans","se_are")",
       R"("{feature}","chr22:{pos}:SNP",{beta},{se},{p},{n},"{ea}","{oa}",{f},TRUE,NULL)"
       "\n"
       R"("{feature}","chr22:{pos}:SNP",9,1,0,{n},"{ea}","{oa}",{f},FALSE,1)",
       "--exposure-variants godmc_snps.csv --exposure-features features.tsv"},
      {"eQTLGen",
       "Pvalue|SNP|SNPChr|SNPPos|AssessedAllele|OtherAllele|Zscore|Gene|GeneSymbol|GeneChr|GenePos|"
       "NrCohorts|NrSamples|FDR",
       "3.2717E-310|{id}|22|{pos}|{ea}|{oa}|{z}|{feature}|X|22|{feature_pos}|3|{n}|.0",
       "--exposure-variants eqtlgen_af.txt"},
      {"GTEx",
       "gene_id|variant_id|tss_distance|ma_samples|ma_count|maf|pval_nominal|slope|slope_se",
       "{feature}|chr22_{pos}_{oa}_{ea}_b37|{distance}|9|9|{maf}|{p}|{beta}|{se}", n, false},
      {"eQTL Catalogue",
       "molecular_trait_id|chromosome|position|ref|alt|variant|maf|pvalue|beta|se|ac|an|gene_id|"
       "rsid",
       "{feature}|22|{pos}|{oa}|{ea}|chr22_{pos}_{oa}_{ea}|{maf}|{p}|{beta}|{se}|{ac}|{an}|G|{id}\n"
       "{feature}|22|{pos}|{oa}|{ea}|chr22_{pos}_{oa}_{ea}|{maf}|{p}|{beta}|{se}|{an}|{ac}|G|{id}"
       "00000",
       "--exposure-features features.tsv"},
      {"tensorQTL",
       "phenotype_id|variant_id|start_distance|af|ma_samples|ma_count|pval_nominal|slope|slope_se",
       "{feature}|22:{pos}:{oa}:{ea}|{distance}|{f}|9|9|{p}|{beta}|{se}", n},
      {"QTLtools", "",
       "{feature} 22 {feature_pos} {feature_pos} + 9 0 22_{pos}_{oa}_{ea} 22 {pos} {pos} {p} 0.1 "
       "{beta} {se} 0",
       n, false},
      {"SMR query", "SNP|Chr|BP|A1|A2|Freq|Probe|Probe_Chr|Probe_bp|Gene|Orientation|b|SE|p",
       "{id}|22|{pos}|{ea}|{oa}|{f}|{feature}|22|{feature_pos}|G|+|{standard_beta}|{standard_se}|0."
       "0"},
      {"SMR query", "SNP|Chr|BP|A1|A2|Freq|Probe|Probe_Chr|Probe_bp|Gene|Orientation|b|se|p",
       "{id}|22|{pos}|{ea}|{oa}|{f}|{feature}|22|{feature_pos}|G|+|{beta}|{se}|{p}", n},
  };
}

EffectRows distinct(EffectRows rows, std::string EffectRow::*key) {
  std::set<std::string> seen;
  std::erase_if(rows, [&](const EffectRow& row) { return !seen.insert(row.*key).second; });
  return rows;
}

TEST(Layouts, ConsortiaAgree) {
  const Workspace workspace;
  for (const LayoutCase& layout : consortium_layouts())
    check_layout(layout, study_rows("trait1"), "--outcome", by_mqtl());
}

TEST(Layouts, AssociationProgramsAgree) {
  const Workspace workspace;
  for (const LayoutCase& layout : program_layouts())
    check_layout(layout, study_rows("trait1"), "--outcome", by_mqtl());
}

TEST(Layouts, QtlStudiesAgree) {
  const Workspace workspace;
  const EffectRows rows = study_rows("mqtl");
  const EffectRows variants = scrambled(distinct(rows, &EffectRow::id), 2);
  write_file("features.tsv", as_text(distinct(rows, &EffectRow::feature), "IlmnID,CHR,MAPINFO",
                                     "{feature},22,{feature_pos}"));
  write_file("godmc_snps.csv", as_text(variants, "name,rsid,chr,pos,allele1,allele2,freq1_1000G",
                                       "chr22:{pos}:SNP,{id},22,{pos},{ea},{oa},0.5"));
  write_file("eqtlgen_af.txt",
             as_text(variants, "SNP hg19_chr hg19_pos AlleleA AlleleB AlleleB_all",
                     "{id} 22 {pos} {oa} {ea} {f}"));
  for (const LayoutCase& layout : qtl_layouts())
    check_layout(layout, rows, "--exposure", on_trait());
}

TEST(Layouts, TheGenotypeFileGivesAllelesThatAQtlFileLacks) {
  const Workspace workspace;
  const EffectRows rows = study_rows("mqtl");
  write_file("data.plain", as_plain_table(rows));
  write_file("data.txt", as_text(rows, "phenotype_id variant_id start_distance af slope slope_se n",
                                 "{feature} {id} {distance} {f} {beta} {se} {n}"));
  write_file("cohort.bim",
             as_text(distinct(rows, &EffectRow::id), "", "22 {id} 0 {pos} {ea} {oa}"));
  expect_same_rows(mr_estimates(on_trait() + "--exposure data.txt --exposure-variants cohort.bim"),
                   mr_estimates(on_trait() + "--exposure data.plain"), 1e-5);
  expect_refusal(with_panel("mr") + on_trait() + "--exposure data.txt", {"--exposure-variants"});
}

TEST(Layouts, ProteinsComeAFileEach) {
  const Workspace workspace;
  EffectRows rows = study_rows("eqtl");
  std::erase_if(rows, [](const EffectRow& row) { return row.feature > "ENSG00000000003"; });
  write_file("data.plain", as_plain_table(rows));
  std::string files;
  for (const EffectRow& gene : distinct(rows, &EffectRow::feature)) {
    EffectRows own = rows;
    std::erase_if(own, [&](const EffectRow& row) { return row.feature != gene.feature; });
    files +=
        write_file(
            gene.feature + ".txt",
            as_text(scrambled(own, 3), "CHROM GENPOS ID ALLELE0 ALLELE1 A1FREQ N TEST BETA SE",
                    "22 {moved} 22:{pos}:{oa}:{ea}:imp:v1 {oa} {ea} {f} {n} ADD {beta} {se}")) +
        " ";
  }
  expect_same_rows(mr_estimates(on_trait() + "--exposure " + files + "--exposure-features " +
                                study_file("eqtl.epi")),
                   mr_estimates(on_trait() + "--exposure data.plain"), 1e-5);
}

TEST(Layouts, SsfMetadataGivesTheSampleSizeAndTheOrigin) {
  const Workspace workspace;
  write_file("trait1.tsv", as_text(study_rows("trait1"),
                                   "chromosome base_pair_location effect_allele other_allele beta "
                                   "standard_error effect_allele_frequency",
                                   "22 {pos0} {ea} {oa} {beta} {se} {f}"));
  write_file(
      "trait1.tsv-meta.yaml",
      "coordinate_system: 0-based\nsamples:\n  - sample_size: 300000\n  - sample_size: 40000\n");
  expect_same_rows(mr_estimates(by_mqtl() + "--outcome trait1.tsv"),
                   mr_estimates(by_mqtl() + on_trait()), 1e-5);
}

TEST(Layouts, EachTraitOfAVcfIsAnOutcome) {
  const Workspace workspace;
  write_file("two.vcf",
             as_text(study_rows("trait1"),
                     with_tabs("#CHROM|POS|ID|REF|ALT|QUAL|FILTER|INFO|FORMAT|trait1|copy"),
                     with_tabs("22|{pos}|.|{oa}|{ea}|.|.|.|SS:AF:EZ|{n}:{f}:{z}|{n}:{f}:{z}")));
  std::vector<ResultRow> rows = mr_estimates(by_mqtl() + "--outcome two.vcf");
  EXPECT_EQ(std::erase_if(rows, [](const ResultRow& row) { return row.at("outcome") == "copy"; }),
            300);
  expect_same_rows(rows, mr_estimates(by_mqtl() + on_trait()), 1e-5);
}

}  // namespace
}  // namespace mediant::testing
