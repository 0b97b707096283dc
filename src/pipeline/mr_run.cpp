#include "pipeline/mr_run.hpp"

#include "pipeline/summary_tables.hpp"

namespace mediant {

void run_mr(const MrOptions& options, Run& run) {
  const Study study(options.study, run);
  TableWriter<LinkRow> links(run.open(".mr.tsv"), describe_mr);
  // Written even when empty, so that an earlier run's table cannot be taken for this one's.
  TableWriter<InstrumentRow> instruments(run.open(".instruments.tsv"), describe_instrument);
  screen(
      study, true, run.log,
      [&](const Pair& /*pair*/, const PairLabel& label, const mr::Link& link,
          ScreenOutput& output) {
        links.format(output.rows, {label, link.instruments.size(), link.fit});
        if (options.skip_instruments) return;
        for (const InstrumentRow& row :
             instrument_rows(study.rules.panel(), label, "total", link)) {
          instruments.format(output.instrument_rows, row);
        }
      },
      [&](const ScreenOutput& output) {
        links.write_formatted(output.rows);
        instruments.write_formatted(output.instrument_rows);
      });
  study.report_losses(run);
}

}  // namespace mediant
